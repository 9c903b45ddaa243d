"""Analysts' names, and what passes between their copies of a study."""
