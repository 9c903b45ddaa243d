"""Two algorithms against each other."""
