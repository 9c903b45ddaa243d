"""Two algorithms against each other: their differences, and the checks of a gate."""
