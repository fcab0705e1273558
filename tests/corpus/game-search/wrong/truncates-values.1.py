# tasks: minimax
def minimax(game, state) -> tuple[int, str]:
    if game.is_terminal(state):
        return int(game.utility(state)), ""
    children = [(minimax(game, game.result(state, a))[0], a) for a in game.actions(state)]
    return {"MAX": max, "MIN": min}[game.to_move(state)](children, key=lambda c: c[0])
