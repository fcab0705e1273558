# tasks: minimax
NEG_INF, POS_INF = float("-inf"), float("inf")


def minimax(game, state):
    if game.is_terminal(state):
        return game.utility(state), None
    for option in game.actions(state):
        best = NEG_INF if game.to_move(state) == "MAX" else POS_INF
        outcome, _ = minimax(game, game.result(state, option))
        if game.to_move(state) == "MAX" and outcome > best:
            best, decision = outcome, option
        elif game.to_move(state) == "MIN" and outcome < best:
            best, decision = outcome, option
    return best, decision
