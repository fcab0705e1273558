import functools

chosen = None


class Cut(Exception):
    pass


def worth(game, state, limit, ply, alpha, beta):
    global chosen
    if ply == limit or game.is_terminal(state):
        return game.evaluate(state)
    high = game.to_move(state) == "MAX"
    try:
        for move in game.actions(state):
            v = worth(game, game.result(state, move), limit, ply + 1, alpha, beta)
            if high and v > alpha:
                alpha = v
                if ply == 0:
                    chosen = move
            if not high and v < beta:
                beta = v
            if alpha >= beta:
                raise Cut
    except Cut:
        return beta if high else alpha
    return alpha if high else beta


def alphabeta_cutoff(game, state, depth):
    value = worth(game, state, depth, 0, float("-inf"), float("inf"))
    return value, chosen


alphabeta = functools.partial(alphabeta_cutoff, depth=None)
minimax = lambda game, state: alphabeta(game, state)
