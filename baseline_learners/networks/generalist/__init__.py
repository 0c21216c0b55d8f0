"""One small network that was trained on how people learned in many studies."""
