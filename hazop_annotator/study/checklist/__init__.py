"""Changing a study's checklist."""
