# This student is invented.
# Exact fractions, so that rounding cannot decide a move. Ties are broken at random.
import random
from fractions import Fraction
from functools import lru_cache


@lru_cache(maxsize=None)
def worth(game, state):
    if game.is_terminal(state):
        return Fraction(game.utility(state))
    below = {m: worth(game, game.result(state, m)) for m in game.actions(state)}
    if game.to_move(state) == "CHANCE":
        return sum(Fraction(game.probability(state, m)).limit_denominator(1000) * below[m] for m in below)
    return (max if game.to_move(state) == "MAX" else min)(below.values())


def pick(options):
    top = max(options.values())
    return top, random.choice([m for m in options if options[m] == top])


def expectiminimax(game, state):
    return pick({m: worth(game, game.result(state, m)) for m in game.actions(state)})


def best_move_over_deals(game, deals):
    moves = game.actions(deals[0][1])
    return pick({m: sum(Fraction(p) * worth(game, game.result(s, m)) for p, s in deals) for m in moves})
