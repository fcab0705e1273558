# tasks: alphabeta alphabeta_cutoff
def rate(game, pos, plies, alpha, beta):
    if plies == 0 or game.is_terminal(pos):
        return game.evaluate(pos)
    maxer = game.to_move(pos) == "MAX"
    for mv in game.actions(pos):
        r = rate(game, game.result(pos, mv), plies - 1, alpha, beta)
        if maxer:
            if r >= beta:
                return beta
            alpha = max(alpha, r)
        else:
            if r <= alpha:
                return alpha
            beta = min(beta, r)
    return alpha if maxer else beta


def alphabeta_cutoff(game, state, depth):
    alpha, beta = float("-inf"), float("inf")
    best, best_mv = float("-inf"), None
    for mv in game.actions(state):
        r = rate(game, game.result(state, mv), depth - 1, alpha, beta)
        if r > best:
            best, best_mv = r, mv
    return best, best_mv


def alphabeta(game, state):
    return alphabeta_cutoff(game, state, 500)
