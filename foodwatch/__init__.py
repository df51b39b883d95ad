"""Finds reports of foodborne illness in restaurant reviews."""
