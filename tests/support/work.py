"""What an agent's commands print, for the tests that learn from its work."""

TOKEN = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
NO_MODULE = "E   ModuleNotFoundError: No module named 'shopkit'"
CACHE = {"path": "app.py", "old": "rate = 1", "new": "rate = memoize(fetch_rate, ttl=60)"}
