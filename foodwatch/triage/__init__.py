"""What investigators need from a flag: facts, priority, clusters and audit samples."""
