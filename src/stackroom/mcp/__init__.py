"""A read-only MCP server on the public API."""
