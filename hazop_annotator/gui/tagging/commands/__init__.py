"""The Tag workspace's part of the action table."""
