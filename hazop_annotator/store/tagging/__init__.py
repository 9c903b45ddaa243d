"""Opinions, their outlines, and how large those are."""
