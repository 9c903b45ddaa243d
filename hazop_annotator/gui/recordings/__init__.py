"""Bringing a recording into the window."""
