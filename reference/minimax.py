"""Minimax: search the whole tree, or all of it down to a depth limit."""

from math import inf

from reference.game import MAX, Answer, Game, State


def minimax(game: Game, state: State, depth: float = inf) -> Answer:
    """The value of `state` looking `depth` plies ahead, and a best move (None at a leaf)."""
    if game.is_terminal(state):
        return game.utility(state), None
    if depth == 0:
        return game.evaluate(state), None
    choose = max if game.to_move(state) == MAX else min
    options = [
        (minimax(game, game.result(state, move), depth - 1)[0], move)
        for move in game.actions(state)
    ]
    return choose(options, key=lambda option: option[0])
