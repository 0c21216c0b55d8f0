"""A module a subcommand, each with a function of its own name."""
