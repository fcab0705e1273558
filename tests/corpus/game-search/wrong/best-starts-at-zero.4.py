# tasks: alphabeta_cutoff
import math


def alphabeta_cutoff(game, state, depth, al=-math.inf, be=math.inf):
    if game.is_terminal(state) or not depth:
        return game.evaluate(state), None
    util, act = 0, None
    for a in game.actions(state):
        u, _ = alphabeta_cutoff(game, game.result(state, a), depth - 1, al, be)
        match game.to_move(state):
            case "MAX" if u > util:
                util, act, al = u, a, max(al, u)
            case "MIN" if u < util:
                util, act, be = u, a, min(be, u)
        if al >= be:
            break
    return util, act
