"""Weighing a proposal, which is a sentence, against the words and the examples of memories."""
