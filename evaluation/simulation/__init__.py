"""Learners play: bulk simulation, simulated subjects and recorded opponents."""
