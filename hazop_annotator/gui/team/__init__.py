"""Merging, syncing and dealing frames, and the pages on agreement, progress and conflicts."""
