"""Work under earlier checklists."""
