"""Agreement, conflicts and progress."""
