"""Making hazards in real frames."""
