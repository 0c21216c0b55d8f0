"""People differ: the one Bayesian mixture, and what is built on it."""
