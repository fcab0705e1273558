# This student is invented.
def expectiminimax(game, state):
    if game.is_terminal(state):
        return game.utility(state), None
    moves = game.actions(state)
    if game.to_move(state) == "CHANCE":
        total = 0
        for move in moves:
            total += game.probability(state, move) * expectiminimax(game, game.result(state, move))[0]
        return total / len(moves), None
    best = None
    for move in moves:
        value = expectiminimax(game, game.result(state, move))[0]
        if best is None or (value > best[0] if game.to_move(state) == "MAX" else value < best[0]):
            best = (value, move)
    return best


def best_move_over_deals(game, deals):
    best = None
    for move in game.actions(deals[0][1]):
        value = sum(p * expectiminimax(game, game.result(s, move))[0] for p, s in deals)
        if best is None or value > best[0]:
            best = (value, move)
    return best
