"""Learners that also see what their other actions would have paid, and the special cases of their rules."""
