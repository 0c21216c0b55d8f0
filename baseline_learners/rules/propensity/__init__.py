"""Payoff-only rules that move probabilities, or propensities in proportion to which they choose."""
