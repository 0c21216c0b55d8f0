"""Predicting an experiment from its design alone."""
