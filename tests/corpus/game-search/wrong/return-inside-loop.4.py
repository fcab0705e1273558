# tasks: alphabeta_cutoff
def alphabeta_cutoff(game, state, depth):
    bound = {"alpha": float("-inf"), "move": None}
    for mv in game.actions(state):
        s = -reply(game, game.result(state, mv), depth - 1, float("-inf"), -bound["alpha"], -1)
        if s > bound["alpha"]:
            bound.update(alpha=s, move=mv)
        return bound["alpha"], bound["move"]


def reply(game, pos, n, lo, hi, side):
    if n == 0 or game.is_terminal(pos):
        return game.evaluate(pos) * side
    for mv in game.actions(pos):
        lo = max(lo, -reply(game, game.result(pos, mv), n - 1, -hi, -lo, -side))
        if lo >= hi:
            break
    return lo
