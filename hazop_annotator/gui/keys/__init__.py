"""Listing the keys, and changing them."""
