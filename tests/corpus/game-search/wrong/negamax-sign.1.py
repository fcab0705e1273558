# tasks: minimax
def minimax(game, state):
    """Negamax."""
    if game.is_terminal(state):
        return game.utility(state), None
    best = None
    for move in game.actions(state):
        score = -minimax(game, game.result(state, move))[0]
        if best is None or score > best[0]:
            best = (score, move)
    return best
