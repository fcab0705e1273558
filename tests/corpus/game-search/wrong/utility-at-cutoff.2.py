# tasks: alphabeta_cutoff
def leaf_score(game, state, depth):
    if game.is_terminal(state):
        return game.evaluate(state)
    if depth == 0:
        return game.utility(state)
    return None


def alphabeta_cutoff(game, state, depth, window=(float("-inf"), float("inf"))):
    score = leaf_score(game, state, depth)
    if score is not None:
        return score, None
    (lo, hi), move = window, None
    first_player = game.to_move(state) == "MAX"
    for m in game.actions(state):
        score, _ = alphabeta_cutoff(game, game.result(state, m), depth - 1, (lo, hi))
        if first_player and score > lo:
            lo, move = score, m
        if not first_player and score < hi:
            hi, move = score, m
        if lo >= hi:
            break
    return lo if first_player else hi, move
