from math import inf

TABLE = {}  # (state, depth) -> (lower bound, upper bound, move); kept between calls


def probe(game, state, depth, alpha, beta):
    if depth == 0 or game.is_terminal(state):
        return game.evaluate(state), None
    lower, upper, move = TABLE.get((state, depth), (-inf, inf, None))
    if lower == upper or lower >= beta:
        return lower, move
    if upper <= alpha:
        return upper, move
    a, b = alpha, beta
    maxing = game.to_move(state) == "MAX"
    best = -inf if maxing else inf
    for m in game.actions(state):
        v, _ = probe(game, game.result(state, m), depth - 1, a, b)
        if maxing and v > best:
            best, move, a = v, m, max(a, v)
        elif not maxing and v < best:
            best, move, b = v, m, min(b, v)
        if a >= b:
            break
    TABLE[state, depth] = (best if best > alpha else -inf, best if best < beta else inf, move)
    return best, move


def minimax(game, state):
    return probe(game, state, inf, -inf, inf)


def alphabeta(game, state):
    return probe(game, state, inf, -inf, inf)


def alphabeta_cutoff(game, state, depth):
    return probe(game, state, depth, -inf, inf)
