"""Click to outline, and carrying a tag on."""
