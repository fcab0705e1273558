# This student is invented.
import math


# My alpha-beta from last week, with a case added for dice.
def search(game, state, alpha, beta):
    if game.is_terminal(state):
        return game.utility(state), None
    player = game.to_move(state)
    if player == "CHANCE":
        total = 0
        for m in game.actions(state):
            total += game.probability(state, m) * search(game, game.result(state, m), alpha, beta)[0]
        return total, None
    best, best_move = (-math.inf if player == "MAX" else math.inf), None
    for m in game.actions(state):
        v = search(game, game.result(state, m), alpha, beta)[0]
        if player == "MAX" and v > best:
            best, best_move, alpha = v, m, max(alpha, v)
        if player == "MIN" and v < best:
            best, best_move, beta = v, m, min(beta, v)
        if alpha >= beta:
            break
    return best, best_move


def expectiminimax(game, state):
    return search(game, state, -math.inf, math.inf)


def best_move_over_deals(game, deals):
    raise NotImplementedError
