"""Tags, and the findings that they add up to."""
