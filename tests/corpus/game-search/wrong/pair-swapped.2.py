# tasks: alphabeta alphabeta_cutoff
inf = float("inf")


def alphabeta_cutoff(game, state, depth, lower=-inf, upper=inf, player=+1):
    if depth == 0 or game.is_terminal(state):
        return [None, player * game.evaluate(state)]
    best = [None, -inf]
    for cell in game.actions(state):
        score = -alphabeta_cutoff(game, game.result(state, cell), depth - 1, -upper, -lower, -player)[1]
        if score > best[1]:
            best = [cell, score]
        lower = max(lower, score)
        if lower > upper:
            break
    return best


def alphabeta(game, state):
    return alphabeta_cutoff(game, state, inf)
