"""Measuring frames in the background, and going through an entry's candidates."""
