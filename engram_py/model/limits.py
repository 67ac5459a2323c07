"""Sizes past which input is refused."""

FILE_BYTES = 1024 * 1024
FRONTMATTER_BYTES = 64 * 1024
FRONTMATTER_DEPTH = 16
STORE_MEMORIES = 100_000
PAYLOAD_BYTES = 10 * 1024 * 1024
HOOK_BYTES = 32 * 1024 * 1024
QUERY_CHARACTERS = 10_000
SCRIPT_WORDS = 10_000
# No system opens a longer path, and work on one grows with the square of its length.
PATH_CHARACTERS = 4096
