# tasks: alphabeta alphabeta_cutoff
def step(game, s, n, floor, roof):
    if n == 0 or game.is_terminal(s):
        return game.evaluate(s), None
    maximising = game.to_move(s) != "MAX"
    keep = None
    for m in game.actions(s):
        x = step(game, game.result(s, m), n - 1, floor, roof)[0]
        if maximising and x > floor:
            floor, keep = x, m
        elif not maximising and x < roof:
            roof, keep = x, m
        if floor >= roof:
            break
    return (floor if maximising else roof), keep


alphabeta = lambda game, state: step(game, state, -1, -1e99, 1e99)
alphabeta_cutoff = lambda game, state, depth: step(game, state, depth, -1e99, 1e99)
