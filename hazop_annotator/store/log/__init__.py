"""Human work as an append-only log of revisions, and undo."""
