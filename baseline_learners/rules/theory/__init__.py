"""Models that do not learn. They work out from the game how each role mixes in every round."""
