# tasks: minimax
# Prefers quick wins by taking the depth off the payoff.
def minimax(game, state, depth=0):
    if game.is_terminal(state):
        u = game.utility(state)
        return (u - depth if u > 0 else u + depth if u < 0 else 0), None
    pick = max if game.to_move(state) == "MAX" else min
    return pick((minimax(game, game.result(state, m), depth + 1)[0], m) for m in game.actions(state))
