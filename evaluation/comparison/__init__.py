"""Comparing learners on choices that they were not fitted to."""
