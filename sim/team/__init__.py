"""Several people in one world: who holds which post, what they feel of each other, and whether their poses are true."""
