# tasks: minimax
def helper(game, s, player):
    if game.is_terminal(s):
        return game.utility(s)
    other = "MIN" if player == "MAX" else "MAX"
    vals = sorted(helper(game, game.result(s, a), other) for a in game.actions(s))
    return vals[-1] if player == "MAX" else vals[0]


def minimax(game, state):
    me = game.to_move(state)
    scores = {helper(game, game.result(state, a), me): a for a in game.actions(state)}
    return max(scores.items())
