"""What works on this computer, and how to mend the rest."""
