# tasks: alphabeta
def alphabeta(game, state, lo=float("-inf"), hi=float("inf")):
    if game.is_terminal(state):
        return game.utility(state), None
    maxer = game.to_move(state) == "MAX"
    value = float("-inf") if maxer else float("inf")
    for act in game.actions(state):
        child = alphabeta(game, game.result(state, act), lo, hi)[0]
        value = max(value, child) if maxer else min(value, child)
        if value == child:
            move = act
        lo, hi = (max(lo, value), hi) if maxer else (lo, min(hi, value))
        if lo >= hi:
            break
    return value, move
