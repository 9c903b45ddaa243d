"""The Sweep workspace: one entry at a time, on a wall of frames from all datasets."""
