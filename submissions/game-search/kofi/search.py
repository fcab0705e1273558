# This student is invented.
"""Game search. The rules are in handout.md."""


def minimax(game, state):
    """Return (value, move): MAX's payoff under best play, and a best move."""
    raise NotImplementedError


def alphabeta(game, state):
    """Return the same as minimax, without reading leaves that cannot matter."""
    raise NotImplementedError


def alphabeta_cutoff(game, state, depth):
    """Return (value, move) looking `depth` plies ahead, with pruning."""
    raise NotImplementedError
