# tasks: alphabeta
def score(game, s, alpha, beta, side):
    if game.is_terminal(s):
        return side * game.utility(s)
    for a in game.actions(s):
        alpha = max(alpha, -score(game, game.result(s, a), -beta, -alpha, -side))
        if alpha >= beta:
            return beta
    return alpha


def alphabeta(game, state):
    best_score, best_action = float("-inf"), None
    for a in game.actions(state):
        v = -score(game, game.result(state, a), float("-inf"), -best_score, -1)
        if v > best_score:
            best_score, best_action = v, a
    print("best score", best_score)
    return best_action
