# tasks: minimax
def minimax(game, state, turn=1):
    if game.is_terminal(state):
        return turn * game.utility(state), None
    last = None
    for play in game.actions(state):
        now = -minimax(game, game.result(state, play), -turn)[0]
        if last is None or now >= last:
            keep = now, play
        last = now
    return keep
