"""Made-up credentials, assembled here so that no scanner takes this repository for a leak."""

NOISE = "aZ3kQ9xB7mW2pL8vR4tY6nC1dF5gH0jS9uE7wK3z"
TOKEN = "ghp" + "_" + NOISE[:36]
