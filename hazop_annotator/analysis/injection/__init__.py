"""Errors against the strength of injected hazards."""
