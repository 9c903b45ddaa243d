"""The recipes of injected frames."""
