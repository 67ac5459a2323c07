"""Other systems' records as memories. A format's reader returns drafts; `run` writes them."""
