# This student is invented.
WORTH = [
    [3, 4, 5, 7, 5, 4, 3],
    [4, 6, 8, 10, 8, 6, 4],
    [5, 8, 11, 13, 11, 8, 5],
    [5, 8, 11, 13, 11, 8, 5],
    [4, 6, 8, 10, 8, 6, 4],
    [3, 4, 5, 7, 5, 4, 3],
]


def evaluate(game, state):
    if game.is_terminal(state):
        return game.utility(state)
    total = 0
    for row, worths in zip(state, WORTH):
        for cell, worth in zip(row, worths):
            if cell == "X":
                total += worth
            elif cell == "O":
                total -= worth
    return total if game.to_move(state) == "MAX" else -total
