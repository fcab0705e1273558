# tasks: alphabeta_cutoff
def alphabeta_cutoff(game, state, depth):
    def inner(s, d, a, b):
        if d == 0 or game.is_terminal(s):
            return game.evaluate(s)
        top = game.to_move(s) == "MAX"
        v = float("-inf") if top else float("inf")
        for m in game.actions(s):
            x = inner(game.result(s, m), d - 1, a, b)
            if top:
                v, a = max(v, x), max(a, x)
            else:
                v, b = min(v, x), min(b, x)
            if b < a:
                break
        return v

    a, b = float("-inf"), float("inf")
    answer = (a, None)
    for m in game.actions(state):
        x = inner(game.result(state, m), depth - 1, a, b)
        if x > answer[0]:
            answer = (x, m)
            b = x
    return answer
