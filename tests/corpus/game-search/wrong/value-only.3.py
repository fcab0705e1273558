# tasks: alphabeta
def alphabeta(game, state):
    def rec(n, a, b, k):
        if game.is_terminal(n):
            return k * game.utility(n)
        it = iter(game.actions(n))
        while a < b and (m := next(it, None)) is not None:
            a = max(a, -rec(game.result(n, m), -b, -a, -k))
        return a

    return rec(state, float("-inf"), float("inf"), 1)
