"""The learning rules of the literature: one rule a file, in folders by family."""
