"""Baselines that learn nothing from payoffs."""
