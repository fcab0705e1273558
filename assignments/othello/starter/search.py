"""Your searches for Othello. See handout.md."""

import othello


def minimax(state, depth):
    """Return (value, move), looking `depth` moves ahead."""
    raise NotImplementedError


def alphabeta(state, depth):
    """Return (value, move), without evaluating positions that cannot matter."""
    raise NotImplementedError


def faster_alphabeta(state, depth):
    """As `alphabeta`, with the moves ordered and a cache of positions."""
    raise NotImplementedError


def best_move(state, time_left):
    """Return a move, by iterative deepening, before `time_left()` reaches 0."""
    raise NotImplementedError


def choose_move(state, time_left):
    """Return a move that is meant to win, by any search and any evaluation."""
    raise NotImplementedError


if __name__ == "__main__":
    print(alphabeta(othello.start(), 3))
