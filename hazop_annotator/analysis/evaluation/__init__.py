"""Scores as tables, and the gate."""
