"""Work that belongs to a picture, and follows it."""
