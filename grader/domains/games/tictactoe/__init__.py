"""A search of tic-tac-toe that returns a value and a move."""
