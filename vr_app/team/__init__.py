"""Team drills: what `host` and `join` put around the network."""
