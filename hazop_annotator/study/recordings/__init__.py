"""Unpacking recordings into folders that belong to a study."""
