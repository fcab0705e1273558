# This student is invented.
known = {}


def minimax(game, state, maximising=True):
    if game.is_terminal(state):
        return game.utility(state), None
    if state not in known:
        moves = game.actions(state)
        values = [minimax(game, game.result(state, m), not maximising)[0] for m in moves]
        best = max(values) if maximising else min(values)
        known[state] = best, moves[values.index(best)]
    return known[state]


def alphabeta(game, state):
    raise NotImplementedError
