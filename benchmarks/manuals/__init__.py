"""How many pages of real manuals come out whole."""
