"""Boxes that take over the keyboard until they are answered."""
