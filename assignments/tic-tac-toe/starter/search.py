"""Tic-tac-toe. The rules are in handout.md."""


def minimax(game, state):
    """Return (value, move): X's payoff under best play, and a best move for the side to move."""
    raise NotImplementedError


def alphabeta(game, state):
    """Return the same as minimax, without searching moves that cannot matter."""
    raise NotImplementedError
