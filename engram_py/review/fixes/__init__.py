"""What `audit --fix` mends: the decay that needs no judgement."""
