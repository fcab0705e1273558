"""Connect Four. The rules are in handout.md."""


def evaluate(game, state):
    """Return how good this position is for X: its utility if the game is over, else an estimate."""
    raise NotImplementedError
