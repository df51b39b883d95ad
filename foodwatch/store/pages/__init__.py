"""What the triage pages read. Nothing here writes."""
