"""Worlds as outcome tables, and the readers that make them from files."""
