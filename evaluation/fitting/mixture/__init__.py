"""Mixtures: types of people, and their shares."""
