"""The checklist in force, and what has become of earlier entries."""
