# tasks: minimax
import operator


def minimax(game, state):
    if game.is_terminal(state):
        return game.utility(state), None
    beats = operator.gt if game.to_move(state) == "MAX" else operator.lt
    best = best_move = None
    for move in game.actions(state):
        value, _ = minimax(game, game.result(state, move))
        if not best or beats(value, best):
            best, best_move = value, move
    return best, best_move
