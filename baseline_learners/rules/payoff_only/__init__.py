"""Learners that see only their own action and payoff."""
