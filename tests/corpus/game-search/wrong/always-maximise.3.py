# tasks: minimax
def minimax(game, state):
    order, todo = [], [state]
    kids = {}
    while todo:
        s = todo.pop()
        order.append(s)
        kids[s] = [(m, game.result(s, m)) for m in game.actions(s)]
        todo += [c for _, c in kids[s]]
    table = {}
    for s in reversed(order):
        if game.is_terminal(s):
            table[s] = game.utility(s), None
        elif game.to_move(s):
            table[s] = max((table[c][0], m) for m, c in kids[s])
        else:
            table[s] = min((table[c][0], m) for m, c in kids[s])
    return table[state]
