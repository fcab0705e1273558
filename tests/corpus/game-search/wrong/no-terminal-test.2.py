# tasks: alphabeta_cutoff
def alphabeta_cutoff(game, state, depth):
    def look(node, togo, lo, hi):
        if not togo:
            return game.evaluate(node), None
        found = []
        for mv in game.actions(node):
            x = look(game.result(node, mv), togo - 1, lo, hi)[0]
            found.append((x, mv))
            lo, hi = (max(lo, x), hi) if game.to_move(node) == "MAX" else (lo, min(hi, x))
            if hi <= lo:
                break
        return (max if game.to_move(node) == "MAX" else min)(found, key=lambda f: f[0])

    return look(state, depth, float("-inf"), float("inf"))
