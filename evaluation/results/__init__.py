"""What fits and benchmarks return, and how it is stored and shown."""
