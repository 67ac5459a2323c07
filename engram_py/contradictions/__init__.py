"""Live memories that say opposite things. These are guesses, so they never change a status."""
