"""Judging the maze questions: a heuristic, the corners problem, and the way to the closest dot."""
