"""What a learner is: its parameters, its rules of choice, its name and the check that it must pass."""
