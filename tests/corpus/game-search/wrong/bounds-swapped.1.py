# tasks: alphabeta
def alphabeta(game, state, alpha=float("-inf"), beta=float("inf")):
    if game.is_terminal(state):
        return game.utility(state), None
    tried = []
    for action in game.actions(state):
        # the other player's turn, so swap
        v, _ = alphabeta(game, game.result(state, action), beta, alpha)
        tried.append((v, action))
        if game.to_move(state) == "MAX":
            alpha = max(alpha, v)
        else:
            beta = min(beta, v)
        if alpha >= beta:
            break
    return (max if game.to_move(state) == "MAX" else min)(tried, key=lambda t: t[0])
