"""Taking a lesson on the screen."""
