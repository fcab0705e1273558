# tasks: minimax
def worth(g, s):
    if not g.actions(s):
        return g.utility(s)
    found = []
    for a in g.actions(s):
        found.append(worth(g, g.result(s, a)))
        return max(found) if g.to_move(s) == "MAX" else min(found)


def minimax(game, state):
    ranking = sorted(((worth(game, game.result(state, a)), a) for a in game.actions(state)), reverse=True)
    return ranking[0]
