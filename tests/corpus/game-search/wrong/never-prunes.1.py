# tasks: alphabeta
def alphabeta(game, state, alpha=float("-inf"), beta=float("inf")):
    if game.is_terminal(state):
        return game.utility(state), None
    seen = []
    for move in game.actions(state):
        v, _ = alphabeta(game, game.result(state, move), alpha, beta)
        seen.append((v, move))
        if game.to_move(state) == "MAX":
            alpha = max(alpha, v)
        else:
            beta = min(beta, v)
        if alpha >= beta:
            continue  # skip the rest
    return max(seen) if game.to_move(state) == "MAX" else min(seen)
