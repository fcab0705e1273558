# tasks: minimax
def value(game, s):
    if game.is_terminal(s):
        return game.utility(s)
    vs = map(lambda m: value(game, game.result(s, m)), game.actions(s))
    return max(vs) if game.to_move(s) == "MAX" else min(vs)


def minimax(game, state):
    highScore = 0
    highMove = ""
    for m in game.actions(state):
        score = value(game, game.result(state, m))
        if score >= highScore:
            highScore = score
            highMove = m
    return highScore, highMove
