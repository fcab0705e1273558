# This student is invented.
def value(game, state):
    if game.is_terminal(state):
        return game.utility(state)
    values = [value(game, game.result(state, m)) for m in game.actions(state)]
    if game.to_move(state) == "MAX":
        return max(values)
    else:
        return min(values)


def expectiminimax(game, state):
    values = {m: value(game, game.result(state, m)) for m in game.actions(state)}
    move = max(values, key=values.get)
    return values[move], move


def best_move_over_deals(game, deals):
    totals = dict.fromkeys(game.actions(deals[0][1]), 0)
    for probability, state in deals:
        for m in totals:
            totals[m] += value(game, game.result(state, m))
    move = max(totals, key=totals.get)
    return totals[move], move
