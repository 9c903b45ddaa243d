"""Adding datasets, and keeping up with them."""
