"""One module for each group of pages. Their paths are listed in docs/triage.md."""
