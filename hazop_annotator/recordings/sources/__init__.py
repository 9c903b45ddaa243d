"""The containers and folders that recordings come in."""
