"""The torch parts that the networks share."""
