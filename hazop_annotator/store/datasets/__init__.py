"""The study's datasets and frames, and whether their files have changed."""
