"""Judging a heuristic on whole state spaces, against the true cost of each state."""
