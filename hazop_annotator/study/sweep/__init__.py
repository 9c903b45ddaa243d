"""Looking for each entry in turn, in all datasets at once."""
