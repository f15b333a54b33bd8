"""Runs: one that can be resumed and rewound, and many at once."""
