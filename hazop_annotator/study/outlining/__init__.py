"""Regions from a click, a fill or the frame before."""
