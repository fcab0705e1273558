# This student is invented.
from statistics import mean


def ev(game, state):
    if game.is_terminal(state):
        return game.utility(state)
    values = [ev(game, game.result(state, m)) for m in game.actions(state)]
    return {"MAX": max, "MIN": min, "CHANCE": mean}[game.to_move(state)](values)


def expectiminimax(game, state):
    move = max(game.actions(state), key=lambda m: ev(game, game.result(state, m)))
    return ev(game, game.result(state, move)), move


def best_move_over_deals(game, deals):
    scores = []
    for m in game.actions(deals[0][1]):
        scores.append((mean(ev(game, game.result(s, m)) for _, s in deals), m))
    return max(scores, key=lambda pair: pair[0])
