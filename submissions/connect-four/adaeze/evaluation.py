# This student is invented.
SCORE = [0, 1, 8, 40]


def evaluate(game, state):
    if game.is_terminal(state):
        return game.utility(state)
    total = 0
    for (a, b), (c, d), (e, f), (g, h) in game.lines:
        cells = state[a][b] + state[c][d] + state[e][f] + state[g][h]
        if "O" not in cells:
            total += SCORE[cells.count("X")]
        elif "X" not in cells:
            total -= SCORE[cells.count("O")]
    return total
