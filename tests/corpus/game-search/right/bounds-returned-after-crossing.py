# Keeps no running best: alpha and beta themselves are returned.
def ab(game, node, alpha, beta, d):
    if d == 0 or game.is_terminal(node):
        return game.evaluate(node), None
    is_max = game.to_move(node) == "MAX"
    pick = None
    for m in game.actions(node):
        v = ab(game, game.result(node, m), alpha, beta, d - 1)[0]
        if is_max and v > alpha:
            alpha, pick = v, m
        if not is_max and v < beta:
            beta, pick = v, m
        if alpha > beta:
            break
    return (alpha if is_max else beta), pick


def alphabeta_cutoff(game, state, depth):
    return ab(game, state, -1e18, 1e18, depth)


def alphabeta(game, state):
    return alphabeta_cutoff(game, state, 1000000)


def minimax(game, state):
    return alphabeta(game, state)
