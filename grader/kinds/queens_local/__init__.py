"""N-Queens on boards too large for backtracking."""
