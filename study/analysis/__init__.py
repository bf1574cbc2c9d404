"""The evacuation analysis of a ship: many runs of each case, and what they show."""
