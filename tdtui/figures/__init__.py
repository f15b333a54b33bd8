"""The book's experiments, each a short declaration on top of many runs."""
