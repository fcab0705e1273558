# tasks: alphabeta
def alphabeta(game, state, A=float("-inf"), B=float("inf")):
    if game.is_terminal(state):
        return game.utility(state), -1
    moves = game.actions(state)
    i, best = 0, -1
    while i < len(moves) and A < B:
        v = alphabeta(game, game.result(state, moves[i]), A, B)[0]
        if game.to_move(state) == "MAX" and v > A:
            A, best = v, i
        if game.to_move(state) == "MIN" and v < B:
            B, best = v, i
        i += 1
    return (A if game.to_move(state) == "MAX" else B), best
