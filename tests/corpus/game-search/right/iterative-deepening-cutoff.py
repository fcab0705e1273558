from math import inf


def limited(game, state, depth, alpha, beta, hints):
    if depth == 0 or game.is_terminal(state):
        return game.evaluate(state), None
    moves = game.actions(state)
    moves.sort(key=lambda m: m != hints.get(state))  # last round's best goes first
    sign = 1 if game.to_move(state) == "MAX" else -1
    best = -sign * inf
    for m in moves:
        v, _ = limited(game, game.result(state, m), depth - 1, alpha, beta, hints)
        if sign * v > sign * best:
            best, hints[state] = v, m
        if sign == 1:
            alpha = max(alpha, v)
        else:
            beta = min(beta, v)
        if alpha >= beta:
            break
    return best, hints[state]


def alphabeta_cutoff(game, state, depth):
    hints = {}
    for d in range(1, depth + 1):
        answer = limited(game, state, d, -inf, inf, hints)
    return answer


def alphabeta(game, state):
    return limited(game, state, inf, -inf, inf, {})


def minimax(game, state):
    return alphabeta(game, state)
