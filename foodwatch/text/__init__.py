"""Sentences, tokens and lemmas. Knows no model."""
