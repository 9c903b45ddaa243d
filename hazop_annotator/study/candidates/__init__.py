"""Proposing frames for an entry."""
