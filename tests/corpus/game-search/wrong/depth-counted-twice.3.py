# tasks: alphabeta_cutoff
def alphabeta_cutoff(game, state, depth):
    def go(s, used, left, a, b):
        if used >= left or game.is_terminal(s):
            return game.evaluate(s), None
        mx, mv = game.to_move(s) == "MAX", None
        for m in game.actions(s):
            v = go(game.result(s, m), used + 1, left - 1, a, b)[0]
            if mx and v > a:
                a, mv = v, m
            elif not mx and v < b:
                b, mv = v, m
            if a >= b:
                break
        return (a if mx else b), mv

    return go(state, 0, depth, float("-inf"), float("inf"))
