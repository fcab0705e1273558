"""Minimax and alpha-beta on real tic-tac-toe, judged against the solved game."""
