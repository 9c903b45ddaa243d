"""Comparing two algorithms, and gating a release."""
