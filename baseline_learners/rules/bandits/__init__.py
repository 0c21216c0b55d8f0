"""The standard algorithms of bandit and reinforcement learning."""
