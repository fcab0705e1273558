"""Judging a search of tic-tac-toe, and the functions of its rules."""
