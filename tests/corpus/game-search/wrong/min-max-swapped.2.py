# tasks: alphabeta_cutoff
def alphabeta_cutoff(game, state, depth, a=-1e100, b=1e100, turn=0):
    if depth < 1 or game.is_terminal(state):
        return game.evaluate(state), None
    play = None
    if turn % 2:  # max
        v = -1e100
        for m in game.actions(state):
            u = alphabeta_cutoff(game, game.result(state, m), depth - 1, a, b, turn + 1)[0]
            if u > v:
                v, play = u, m
            if v > b:
                break
            a = max(a, v)
    else:  # min
        v = 1e100
        for m in game.actions(state):
            u = alphabeta_cutoff(game, game.result(state, m), depth - 1, a, b, turn + 1)[0]
            if u < v:
                v, play = u, m
            if v < a:
                break
            b = min(b, v)
    return v, play
