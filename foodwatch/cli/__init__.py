"""The commands: each parses, calls a step and prints. Steps are imported late, for a quick start."""
