"""Estimating a learner on calibration units, and the uncertainty of the estimates."""
