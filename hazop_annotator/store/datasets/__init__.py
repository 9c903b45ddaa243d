"""The study's datasets and frames."""
