"""Algorithms and their scores."""
