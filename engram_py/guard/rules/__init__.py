"""Exact judgements: triggers, freezes and risks. They see every fact, and never a guess."""
