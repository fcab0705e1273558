import math


def run(game, state, depth=math.inf, alpha=-math.inf, beta=math.inf, prune=True):
    if depth == 0 or game.is_terminal(state):
        return game.evaluate(state), None
    moves = game.actions(state)
    maximizing = game.to_move(state) == "MAX"
    best = best_move = None
    while moves and not (prune and alpha >= beta):
        move = moves.pop()
        v, _ = run(game, game.result(state, move), depth - 1, alpha, beta, prune)
        if best is None or (v > best if maximizing else v < best):
            best, best_move = v, move
        if maximizing:
            alpha = max(alpha, v)
        else:
            beta = min(beta, v)
    return best, best_move


def minimax(game, state):
    return run(game, state, prune=False)


def alphabeta(game, state):
    return run(game, state)


def alphabeta_cutoff(game, state, depth):
    return run(game, state, depth)
