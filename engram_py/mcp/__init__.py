"""The MCP server. Its tools are plain functions, and know nothing of the SDK."""
