"""The commands: each parses, calls a step and prints. They import late, for a quick start."""
