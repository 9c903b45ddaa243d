"""Reviewers' rulings."""
