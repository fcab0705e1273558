# This student is invented.
"""Game search. The rules are in handout.md."""

NEG, POS = float("-inf"), float("inf")


def minimax(game, state):
    """Return (value, move): MAX's payoff under best play, and a best move."""
    if game.is_terminal(state):
        return game.utility(state), None
    pairs = [(minimax(game, game.result(state, a))[0], a) for a in game.actions(state)]
    pairs.sort()
    return pairs[-1] if game.to_move(state) == "MAX" else pairs[0]


def alphabeta(game, state, alpha=NEG, beta=POS):
    """Return the same as minimax, without reading leaves that cannot matter."""
    if game.is_terminal(state):
        return game.utility(state), None
    es_max = game.to_move(state) == "MAX"
    mejor, jugada = (NEG if es_max else POS), None
    for a in game.actions(state):
        valor, _ = alphabeta(game, game.result(state, a), alpha, beta)
        if es_max and valor > mejor:
            mejor, jugada, alpha = valor, a, max(alpha, valor)
        if not es_max and valor < mejor:
            mejor, jugada, beta = valor, a, min(beta, valor)
        if alpha >= beta:
            break
    return mejor, jugada


def alphabeta_cutoff(game, state, depth):
    """Return (value, move) looking `depth` plies ahead, with pruning."""
    # TODO ran out of time, sorry
    raise NotImplementedError
