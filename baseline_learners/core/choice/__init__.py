"""Rules that turn the values of actions into choices."""
