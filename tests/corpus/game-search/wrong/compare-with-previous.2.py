# tasks: minimax
def utility_of(game, node):
    if game.is_terminal(node):
        return game.utility(node)
    f = max if game.to_move(node) == "MAX" else min
    return f(utility_of(game, game.result(node, a)) for a in game.actions(node))


def minimax(game, state):
    prev = float("-inf")
    for a in game.actions(state):
        curr = utility_of(game, game.result(state, a))
        if curr > prev:
            answer = (curr, a)
        prev = curr
    return answer
