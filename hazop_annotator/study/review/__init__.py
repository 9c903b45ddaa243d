"""Settling findings."""
