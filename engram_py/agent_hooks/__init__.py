"""Lifecycle hooks for agent hosts. They run before every tool call, so they import little."""
