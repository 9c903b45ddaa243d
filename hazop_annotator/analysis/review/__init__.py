"""What waits to be settled."""
