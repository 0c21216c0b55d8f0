"""What is played: a stage game, a protocol, and the design that joins them."""
