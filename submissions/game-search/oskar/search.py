# This student is invented.
INFINITY = float("inf")


def maxi(g, s, alpha, beta, d):
    if g.is_terminal(s) or d == 0:
        return g.evaluate(s)
    v = -INFINITY
    for a in g.actions(s):
        v = max(v, mini(g, g.result(s, a), alpha, beta, d - 1))
        if v >= beta:
            break
        alpha = max(alpha, v)
    return v


def mini(g, s, alpha, beta, d):
    if g.is_terminal(s) or d == 0:
        return g.evaluate(s)
    v = INFINITY
    for a in g.actions(s):
        v = min(v, maxi(g, g.result(s, a), alpha, beta, d - 1))
        if v <= alpha:
            break
        beta = min(beta, v)
    return v


def alphabeta_cutoff(game, state, depth):
    moves = game.actions(state)
    scores = [
        mini(game, game.result(state, a), -INFINITY, INFINITY, depth - 1) for a in moves
    ]
    return max(scores), moves[scores.index(max(scores))]


def alphabeta(game, state):
    return alphabeta_cutoff(game, state, INFINITY)


def minimax(game, state):
    return alphabeta(game, state)
