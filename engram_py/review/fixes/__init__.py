"""What `audit --fix` mends: one module for each kind of decay that needs no judgement."""
