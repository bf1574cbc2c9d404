"""Serves the crowd to another game engine, by the text protocol of the AUGGMED platform (its section 2.2)."""
