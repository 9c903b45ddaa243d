"""Bringing another study's work into this one."""
