"""Games of chance. The rules are in handout.md."""


def expectiminimax(game, state):
    """Return (value, move): MAX's average payoff under best play, and a best move."""
    raise NotImplementedError


def best_move_over_deals(game, deals):
    """Return (value, move): the best average minimax value over `deals`, and its move."""
    raise NotImplementedError
