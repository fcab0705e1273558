# tasks: alphabeta_cutoff
def alphabeta_cutoff(game, state, depth, alpha=0, beta=float("inf"), who=1):
    if depth == 0 or game.is_terminal(state):
        return who * game.evaluate(state), None
    moves = game.actions(state)
    choice = moves[0]
    for m in moves:
        s = -alphabeta_cutoff(game, game.result(state, m), depth - 1, -beta, -alpha, -who)[0]
        if s >= beta:
            return beta, m
        if s > alpha:
            alpha, choice = s, m
    return alpha, choice
