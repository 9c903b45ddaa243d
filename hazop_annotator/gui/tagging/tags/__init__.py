"""The tags of the frame in view: their regions, severity and note."""
