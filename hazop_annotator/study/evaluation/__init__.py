"""Running algorithms, and adding their results."""
