# tasks: alphabeta
MAX, MIN = 10000, -10000


def alphabeta(game, state, alpha=MIN, beta=MAX):
    if game.is_terminal(state):
        return game.utility(state), None
    turn = game.to_move(state)
    best, mv = {"MAX": MIN, "MIN": MAX}[turn], game.actions(state)[0]
    for m in game.actions(state):
        val = alphabeta(game, game.result(state, m), alpha, beta)[0]
        if turn == "MAX":
            if val > best:
                best, mv = val, m
            alpha = max(alpha, best)
        else:
            if val < best:
                best, mv = val, m
            beta = min(beta, best)
        if beta <= alpha:
            break
    return best, mv
