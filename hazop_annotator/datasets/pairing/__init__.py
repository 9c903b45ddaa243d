"""Pairs a user's own files, by their names or by the times in them."""
