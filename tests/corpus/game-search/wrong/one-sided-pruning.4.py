# tasks: alphabeta
def alphabeta(game, state):
    def node(s, alpha, beta):
        if game.is_terminal(s):
            return game.utility(s), None
        choice = None
        for m in game.actions(s):
            v = node(game.result(s, m), alpha, beta)[0]
            if game.to_move(s) == "MIN":
                beta = min(beta, v)
            else:
                if v > alpha:
                    alpha, choice = v, m
                if alpha >= beta:
                    break
        return (beta if game.to_move(s) == "MIN" else alpha), choice

    return node(state, float("-inf"), float("inf"))
