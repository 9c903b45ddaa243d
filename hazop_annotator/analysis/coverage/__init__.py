"""Which hazards the datasets cover."""
