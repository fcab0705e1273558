# tasks: alphabeta
# Cuts when the bounds are merely close.
def alphabeta(game, state, alpha=float("-inf"), beta=float("inf"), sign=1):
    if game.is_terminal(state):
        return sign * game.utility(state), None
    best, move = float("-inf"), None
    for m in game.actions(state):
        v = -alphabeta(game, game.result(state, m), -beta, -alpha, -sign)[0]
        if v > best:
            best, move = v, m
        alpha = max(alpha, v)
        if beta - alpha < 0.001:
            break
    return best, move
