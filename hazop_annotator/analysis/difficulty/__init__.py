"""Whether hazards explain where algorithms fail."""
