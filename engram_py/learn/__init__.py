"""Drafting memories from what a project already knows, and the inbox in which drafts wait."""
