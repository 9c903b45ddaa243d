"""The compact test set."""
