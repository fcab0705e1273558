# This student is invented.
from functools import lru_cache
from math import inf


def minimax(game, state):
    @lru_cache(maxsize=None)
    def worth(s):
        if game.is_terminal(s):
            return game.utility(s)
        pick = max if game.to_move(s) == "MAX" else min
        return pick(worth(game.result(s, m)) for m in game.actions(s))

    move = max(game.actions(state), key=lambda m: worth(game.result(state, m)))
    return worth(state), move


def alphabeta(game, state):
    return alphabeta_cutoff(game, state, inf)


def alphabeta_cutoff(game, state, depth):
    def worth(s, left, floor, ceiling):
        if left == 0 or game.is_terminal(s):
            return game.evaluate(s)
        children = [game.result(s, m) for m in game.actions(s)]
        if game.to_move(s) == "MAX":
            for child in children:
                floor = max(floor, worth(child, left - 1, floor, ceiling))
                if floor >= ceiling:
                    break
            return floor
        for child in children:
            ceiling = min(ceiling, worth(child, left - 1, floor, ceiling))
            if floor >= ceiling:
                break
        return ceiling

    secured, move = -inf, None
    for m in game.actions(state):
        score = worth(game.result(state, m), depth - 1, secured, inf)
        if score > secured:
            secured, move = score, m
    return secured, move


if __name__ == "__main__":
    from game import Game

    example = Game([[3, 12, 8], [2, 4, 6], [14, 5, 2]])
    print(alphabeta(example, example.start), example.read)
