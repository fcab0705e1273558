# tasks: alphabeta
def alphabeta(game, state, alpha=float("-inf"), beta=float("inf")):
    if game.is_terminal(state):
        return game.utility(state), None
    best = None
    if game.to_move(state) == "MAX":
        for m in game.actions(state):
            score = alphabeta(game, game.result(state, m), alpha, beta)[0]
            if score >= beta:
                return alpha, m
            if score > alpha:
                alpha, best = score, m
        return alpha, best
    for m in game.actions(state):
        score = alphabeta(game, game.result(state, m), alpha, beta)[0]
        if score <= alpha:
            return beta, m
        if score < beta:
            beta, best = score, m
    return beta, best
