"""Payoff-only rules of thumb that compare the latest payoff with one remembered payoff."""
