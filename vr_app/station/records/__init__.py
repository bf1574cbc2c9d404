"""The Records tab. Only `tab.py` is loaded until somebody opens it."""
