"""Searching a game tree: minimax, alpha-beta and depth-limited search. See docs/judging.md."""
