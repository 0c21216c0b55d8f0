"""What everything else is written with: argument checks, compiled loops, random streams and feedback records."""
