# tasks: alphabeta
def alphabeta(game, state, window=(-2e9, 2e9)):
    if len(game.actions(state)) == 0:
        return game.utility(state), None
    lo, hi = window
    arg = None
    for x in game.actions(state):
        y = -alphabeta(game, game.result(state, x), (-hi, -lo))[0]
        if y >= hi:
            return hi, x
        if y > lo:
            lo, arg = y, x
    return lo, arg
