"""Optional search by meaning. Nothing here is imported unless an embedder is configured."""
