# tasks: alphabeta
def alphabeta(game, state):
    return descend(game, state, [float("-inf"), float("inf")])


def descend(game, s, ab):
    if game.is_terminal(s):
        return game.utility(s), None
    pairs = []
    for m in game.actions(s):
        v = descend(game, game.result(s, m), ab)[0]
        pairs.append((v, m))
        if game.to_move(s) == "MAX":
            ab[0] = max(ab[0], v)
        else:
            ab[1] = min(ab[1], v)
        if ab[1] < ab[0]:
            break
    return (max if game.to_move(s) == "MAX" else min)(pairs, key=lambda p: p[0])
