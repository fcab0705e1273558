# tasks: minimax
def minimax(game, state):
    def backed_up(s, pick, other):
        if game.is_terminal(s):
            return game.utility(s)
        return pick(backed_up(game.result(s, a), other, pick) for a in game.actions(s))

    return max(game.actions(state), key=lambda a: backed_up(game.result(state, a), min, max))
