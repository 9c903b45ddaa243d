"""Listing, filtering and showing a dataset's frames."""
