"""The security incident: red and blue teams, at a game's level of detail."""
