"""Lesson files, their reader, and the engine's answers to what they quote and ask."""
