"""Ranking frames for an entry."""
