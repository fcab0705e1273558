"""Finding positions of a course's game, and giving them hidden values."""
