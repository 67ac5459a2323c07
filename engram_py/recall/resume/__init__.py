"""The briefing: what to know before working here, within a budget."""
