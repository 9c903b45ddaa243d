"""The synthetic datasets that hold injected frames."""
