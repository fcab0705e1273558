# tasks: alphabeta_cutoff
def alphabeta_cutoff(game, state, depth, lo=-1e12, hi=1e12, p=1):
    if depth == 0 or game.is_terminal(state):
        return p * game.evaluate(state), None
    scores = []
    for nxt in [game.result(state, a) for a in game.actions(state)]:
        scores.append(-alphabeta_cutoff(game, nxt, depth - 1, -hi, -max([lo] + scores), -p)[0])
        if scores[-1] > hi:
            break
    return max(scores), scores.index(max(scores))
