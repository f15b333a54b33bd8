"""Ways of using the screen that give some keys another meaning."""
