"""Trainees seeing each other: what each sends of their head and hands, and how the others show it."""
