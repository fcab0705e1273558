# tasks: alphabeta_cutoff
def alphabeta_cutoff(game, state, depth):
    alpha, beta = float("-inf"), float("inf")

    def val(s, d):
        nonlocal alpha, beta
        if d == depth or game.is_terminal(s):
            return game.evaluate(s)
        v = float("inf") if d % 2 else float("-inf")
        for m in game.actions(s):
            if d % 2:
                v = min(v, val(game.result(s, m), d + 1))
                if v <= alpha:
                    return v
                beta = min(beta, v)
            else:
                v = max(v, val(game.result(s, m), d + 1))
                if v >= beta:
                    return v
                alpha = max(alpha, v)
        return v

    best = (float("-inf"), None)
    for m in game.actions(state):
        v = val(game.result(state, m), 1)
        if v > best[0]:
            best = (v, m)
        alpha = max(alpha, v)
    return best
