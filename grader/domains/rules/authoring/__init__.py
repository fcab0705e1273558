"""Exploring a course's game, and making the cases of a `rules` task."""
