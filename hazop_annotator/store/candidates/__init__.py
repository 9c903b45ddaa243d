"""What the search for candidates has measured."""
