# This student is invented.
import math


def minimax(game, state):
    if game.is_terminal(state):
        return game.utility(state), None
    results = {m: minimax(game, game.result(state, m))[0] for m in game.actions(state)}
    choose = max if game.to_move(state) == "MAX" else min
    move = choose(results, key=results.get)
    return results[move], move


def look(game, state, a, b, depth, limit):
    if game.is_terminal(state):
        return game.utility(state), None
    if depth > limit:
        return game.evaluate(state), None
    move = None
    for m in game.actions(state):
        v, _ = look(game, game.result(state, m), a, b, depth + 1, limit)
        if game.to_move(state) == "MAX":
            if v > a:
                a, move = v, m
        elif v < b:
            b, move = v, m
        if a >= b:
            break
    return (a if game.to_move(state) == "MAX" else b), move


def alphabeta(game, state):
    return look(game, state, -math.inf, math.inf, 0, math.inf)


def alphabeta_cutoff(game, state, depth):
    return look(game, state, -math.inf, math.inf, 0, depth)
