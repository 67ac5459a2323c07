"""The disposable SQLite cache: schema, sync and all SQL."""
