# This student is invented.
from bounds import Window


def minimax(game, state):
    if game.is_terminal(state):
        return game.utility(state), None
    pick = max if game.to_move(state) == "MAX" else min
    options = [(minimax(game, game.result(state, a))[0], a) for a in game.actions(state)]
    return pick(options, key=lambda option: option[0])


def _search(game, state, window, plies):
    if game.is_terminal(state) or plies == 0:
        return game.evaluate(state), None
    player = game.to_move(state)
    chosen = None
    for action in game.actions(state):
        score, _ = _search(game, game.result(state, action), window, plies - 1)
        if window.improved_by(player, score):
            window = window.narrowed(player, score)
            chosen = action
        if window.closed:
            break
    return window.secured(player), chosen


def alphabeta(game, state):
    return _search(game, state, Window(), float("inf"))


def alphabeta_cutoff(game, state, depth):
    return _search(game, state, Window(), depth)
