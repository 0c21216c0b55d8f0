"""Hierarchies: a population of parameters, and each person within it."""
