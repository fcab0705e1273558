"""An invented student's searches: negamax, with one table of bounds for the whole program."""

from functools import lru_cache
from itertools import count

from othello import DARK, evaluate as score, is_over, legal_moves, play

INFINITY = 1000
TABLE = {}


def sign(state):
    return 1 if state[1] == DARK else -1


@lru_cache(maxsize=None)
def minimax(state, depth):
    if depth == 0 or is_over(state):
        return score(state), None
    move = max(legal_moves(state), key=lambda m: sign(state) * minimax(play(state, m), depth - 1)[0])
    return minimax(play(state, move), depth - 1)[0], move


def negamax(state, depth, alpha, beta, is_late=lambda: False, is_root=False):
    if is_late():
        raise TimeoutError
    if depth == 0 or is_over(state):
        return sign(state) * score(state), None
    low, high = TABLE.get((state, depth), (-INFINITY, INFINITY))
    if not is_root and (low == high or low >= beta or high <= alpha):
        return (high if high <= alpha else low), None
    children = [(move, play(state, move)) for move in legal_moves(state)]
    if depth > 1:
        children.sort(key=lambda pair: -sign(state) * score(pair[1]))
    best, choice = -INFINITY, None
    for move, child in children:
        value = -negamax(child, depth - 1, -beta, -max(alpha, best), is_late)[0]
        if value > best:
            best, choice = value, move
        if best >= beta:
            break
    TABLE[state, depth] = (best if best > alpha else low), (best if best < beta else high)
    return best, choice


def alphabeta(state, depth):
    value, move = negamax(state, depth, -INFINITY, INFINITY, is_root=True)
    return sign(state) * value, move


faster_alphabeta = alphabeta


def best_move(state, time_left):
    move, margin = legal_moves(state)[0], time_left() / 10
    for depth in count(1):
        try:
            _, move = negamax(state, depth, -INFINITY, INFINITY, lambda: time_left() < margin, True)
        except TimeoutError:
            return move


SQUARES = [[30, -8, 4, 4, -8, 30], [-8, -12, -1, -1, -12, -8], [4, -1, 1, 1, -1, 4]]
SQUARES += SQUARES[::-1]


def choose_move(state, time_left):
    def rating(move):
        if move is None:
            return 0
        answers = [each for each in legal_moves(play(state, move)) if each]
        given_away = max((SQUARES[r][c] for r, c in answers), default=-20)
        return SQUARES[move[0]][move[1]] - given_away - 3 * len(answers)

    return max(legal_moves(state), key=rating)
