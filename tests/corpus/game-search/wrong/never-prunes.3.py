# tasks: alphabeta
def alphabeta(game, state, alpha=-1e18, beta=1e18, sign=1):
    if game.is_terminal(state):
        return sign * game.utility(state), None
    children = [(-alphabeta(game, game.result(state, m), -beta, -alpha, -sign)[0], m) for m in game.actions(state)]
    best = children[0]
    for child in children:
        if child[0] > best[0]:
            best = child
        alpha = max(alpha, best[0])
        if alpha >= beta:
            break
    return best
