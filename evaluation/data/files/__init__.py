"""Users' files. `formats` turns bytes into cells, `layouts` finds the decisions in them, and `meaning` reads those."""
