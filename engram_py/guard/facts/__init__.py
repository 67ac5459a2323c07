"""What an action does. Nothing here decides whether that matters."""
