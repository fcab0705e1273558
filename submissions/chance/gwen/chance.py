# This student is invented.
from collections import Counter


def expectiminimax(game, state):
    if game.is_terminal(state):
        return game.utility(state), None
    pairs = [(expectiminimax(game, game.result(state, m))[0], m) for m in game.actions(state)]
    if game.to_move(state) == "CHANCE":
        return sum(game.probability(state, m) * v for v, m in pairs), None
    choose = max if game.to_move(state) == "MAX" else min
    return choose(pairs, key=lambda pair: pair[0])


def best_move_over_deals(game, deals):
    # Solve every deal, then go with the move that wins most often.
    votes, value = Counter(), 0
    for probability, state in deals:
        v, move = expectiminimax(game, state)
        votes[move] += probability
        value += probability * v
    return value, votes.most_common(1)[0][0]
