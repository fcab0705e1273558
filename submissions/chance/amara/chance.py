# This student is invented.
"""Expectiminimax as one recursion that asks who moves."""


def value_of(game, state):
    if game.is_terminal(state):
        return game.utility(state)
    moves = game.actions(state)
    values = [value_of(game, game.result(state, move)) for move in moves]
    player = game.to_move(state)
    if player == "MAX":
        return max(values)
    if player == "MIN":
        return min(values)
    return sum(game.probability(state, m) * v for m, v in zip(moves, values))


def expectiminimax(game, state):
    return max((value_of(game, game.result(state, m)), m) for m in game.actions(state))


def best_move_over_deals(game, deals):
    def average(move):
        return sum(p * value_of(game, game.result(state, move)) for p, state in deals)

    move = max(game.actions(deals[0][1]), key=average)
    return average(move), move
