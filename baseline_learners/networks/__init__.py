"""Forecasters that are estimated from people's choices, with no theory of how people learn."""
