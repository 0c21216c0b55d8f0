"""The built-in games, and their registry."""
