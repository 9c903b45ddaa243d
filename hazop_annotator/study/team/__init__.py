"""Sharing the work, and bringing it together again."""
