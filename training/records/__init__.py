"""Trainee records: who trained, on what, and who signed it off. `store.open_store` is the way in."""
