"""Measuring frames for the search for candidates."""
