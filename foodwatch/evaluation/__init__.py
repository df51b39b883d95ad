"""Weighted metrics with bootstrap intervals: labels and predictions in, numbers out."""
