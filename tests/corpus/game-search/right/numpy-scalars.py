import numpy as np


def minimax(game, state):
    if game.is_terminal(state):
        return np.float64(game.utility(state)), None
    moves = np.array(game.actions(state))
    values = np.array([minimax(game, game.result(state, m))[0] for m in moves])
    i = np.argmax(values) if game.to_move(state) == "MAX" else np.argmin(values)
    return values[i], moves[i]


def alphabeta_cutoff(game, state, depth, alpha=-np.inf, beta=np.inf):
    if depth == 0 or game.is_terminal(state):
        return game.evaluate(state), None
    moves = game.actions(state)
    is_max = game.to_move(state) == "MAX"
    values = np.full(len(moves), -np.inf if is_max else np.inf)
    for i, m in enumerate(moves):
        values[i] = alphabeta_cutoff(game, game.result(state, m), depth - 1, alpha, beta)[0]
        if is_max:
            alpha = np.maximum(alpha, values[i])
        else:
            beta = np.minimum(beta, values[i])
        if alpha >= beta:
            break
    i = values.argmax() if is_max else values.argmin()
    return values[i], moves[i]


def alphabeta(game, state):
    return alphabeta_cutoff(game, state, np.inf)
