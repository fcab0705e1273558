# tasks: minimax
def line(game, s):
    if game.is_terminal(s):
        return game.utility(s), []
    lines = []
    for m in game.actions(s):
        v, path = line(game, game.result(s, m))
        lines.append((v, path + [m]))
    return (max if game.to_move(s) == "MAX" else min)(lines)


def minimax(game, state):
    v, path = line(game, state)
    return v, path[0]
