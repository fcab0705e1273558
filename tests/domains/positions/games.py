"""Three invented courses, whose games have different shapes, and students' searches for each."""

from functools import cache

from grader.assignment.building import build_suite
from grader.grading.runner import grade
from tests.support import assignment_of

# Repeated turns. States are tuples, the game is an argument, and utilities are small whole numbers.
KALAH = """\
from grader.custom import Game

PITS = 4


class Kalah(Game):
    start = (2,) * PITS + (0,) + (2,) * PITS + (0,), 0

    def to_move(self, state):
        return "MIN" if state[1] else "MAX"

    def actions(self, state):
        pits, side = state
        return [pit for pit in range(PITS) if pits[side * (PITS + 1) + pit]]

    def result(self, state, move):
        pits, side = list(state[0]), state[1]
        at, store = side * (PITS + 1) + move, side * (PITS + 1) + PITS
        seeds, pits[at] = pits[at], 0
        while seeds:
            at = (at + 1) % len(pits)
            if at != (store + PITS + 1) % len(pits):
                pits[at] += 1
                seeds -= 1
        return tuple(pits), side if at == store else 1 - side

    def is_terminal(self, state):
        return not any(state[0][:PITS]) or not any(state[0][PITS + 1 : -1])

    def utility(self, state):
        return sum(state[0][: PITS + 1]) - sum(state[0][PITS + 1 :])

    def draw(self, state):
        return [state[0][:PITS:-1], state[0][: PITS + 1]]
"""

# Transpositions. One mutable board with undo, whose method is the evaluation, from the mover's
# side.
THREE_ENGINE = """\
class Board:
    def __init__(self):
        self.columns, self.history = [[] for _ in range(4)], []

    def turn(self):
        return -1 if len(self.history) % 2 else 1

    def moves(self):
        return [column for column in range(4) if len(self.columns[column]) < 4]

    def push(self, column):
        self.columns[column].append(self.turn())
        self.history.append(column)

    def pop(self):
        self.columns[self.history.pop()].pop()

    def cell(self, column, row):
        inside = 0 <= column < 4 and 0 <= row < len(self.columns[column])
        return self.columns[column][row] if inside else 0

    def is_won(self):
        if not self.history:
            return False
        c, r, disc = self.history[-1], len(self.columns[self.history[-1]]) - 1, -self.turn()
        return any(
            all(self.cell(c + (first + n) * x, r + (first + n) * y) == disc for n in range(3))
            for x, y in ((1, 0), (0, 1), (1, 1), (1, -1))
            for first in (-2, -1, 0)
        )

    def is_over(self):
        return self.is_won() or not self.moves()

    def score(self):
        return -1000 if self.is_won() else 0
"""
THREE = """\
import copy

from engine import Board

from grader.custom import Game


class ConnectThree(Game):
    start = Board()

    def to_move(self, state):
        return "MAX" if state.turn() == 1 else "MIN"

    def actions(self, state):
        return state.moves()

    def result(self, state, move):
        state = copy.deepcopy(state)
        state.push(move)
        return state

    def is_terminal(self, state):
        return state.is_over()

    def utility(self, state):
        return state.turn() * state.score()

    def key(self, state):
        return state.columns

    def draw(self, state):
        return [[".XO"[state.cell(c, r)] for c in range(4)] for r in range(3, -1, -1)]
"""

# Shuffled moves that are objects, infinite utilities, and an engine that is a package.
DOMINOES_ENGINE = """\
import random


class Domino:
    def __init__(self, *cells):
        self.cells = cells


def dominoes(free, upright):
    steps = [((r, c), (r + 1, c) if upright else (r, c + 1)) for r, c in free]
    found = [Domino(*cells) for cells in steps if cells[1] in free]
    random.shuffle(found)
    return found
"""
DOMINOES = """\
from math import inf

from engine import dominoes

from grader.custom import Game


class Domineering(Game):
    start = frozenset((r, c) for r in range(4) for c in range(5)), True

    def to_move(self, state):
        return "MAX" if state[1] else "MIN"

    def actions(self, state):
        return dominoes(*state)

    def result(self, state, move):
        return state[0] - set(move.cells), not state[1]

    def is_terminal(self, state):
        return not self.actions(state)

    def utility(self, state):
        return -inf if state[1] else inf
"""

TASK = """\
[[tasks]]
name = "search"
kind = "tree"
file = "search.py"
game = "rules.py"
"""
POINTS = "points = { value = 10, move = 10, pruning = 10 }\n"
COURSES = {
    "kalah": ("", {"rules.py": KALAH}),
    "three": (
        'arguments = ["state", "depth"]\nevaluation = "Board.score"\nvalues_for = "mover"\n',
        {"rules.py": THREE, "starter/engine.py": THREE_ENGINE},
    ),
    "dominoes": (
        'arguments = ["game", "state", "depth", "eval_fn"]\n',
        {
            "rules.py": DOMINOES,
            "starter/engine/__init__.py": "from .pieces import dominoes\n",
            "starter/engine/pieces.py": DOMINOES_ENGINE,
        },
    ),
}

# Each course's calls, under the same names, so that one search can be written for all three.
_BY_GAME = """
def over(state): return G[0].is_terminal(state)
def moves(state): return list(G[0].actions(state))
def is_max(state): return G[0].to_move(state) == "MAX"
def worth(state): return G[1](state)
def key(state): return state
def below(state, move, work): return work(G[0].result(state, move))
def search(game, state, depth, evaluate=None):
    G[:] = game, evaluate or game.evaluate
    return run(state, depth)
G = []
"""
_BY_UNDO = """
def over(board): return board.is_over()
def moves(board): return board.moves()
def is_max(board): return board.turn() == 1
def worth(board): return board.turn() * board.score()
def key(board): return repr(board.columns)
def below(board, move, work):
    board.push(move)
    try:
        return work(board)
    finally:
        board.pop()
def search(board, depth):
    value, move = run(board, depth)
    return board.turn() * value, move
"""
ALPHABETA = """\
from math import inf

def ab(state, depth, alpha, beta, ply=0):
    if depth == 0 or over(state):
        return worth(state), None
    maximising = is_max(state)
    best, choice = (-inf if maximising else inf), None
    for move in moves(state):
        value = below(state, move, lambda child: ab(child, depth - 1, alpha, beta, ply + 1))[0]
        if value > best if maximising else value < best:
            best, choice = value, move
        if maximising:
            alpha = max(alpha, best)
        else:
            beta = min(beta, best)
        if alpha >= beta:
            break
    return best, choice

def run(state, depth):
    return ab(state, depth, -inf, inf)
"""


def edited(source, *changes):
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in source, old
        source = source.replace(old, new)
    return source


def program(course, source):
    return {"search.py": (source + (_BY_UNDO if course == "three" else _BY_GAME)).encode()}


def course_in(folder, course, keys=POINTS, files=None):
    own_keys, own_files = COURSES[course]
    return assignment_of(folder, TASK + own_keys + keys, own_files | (files or {}))


@cache
def suite_for(assignment_folder, course, keys=POINTS, seed="test"):
    folder = assignment_folder / f"{course}-{abs(hash(keys))}"
    return build_suite(course_in(folder, course, keys), seed)


def graded(suite, course, source, explain=True):
    result = grade(suite, program(course, source), explain=explain)
    assert result.status == "graded", result.reason
    assert not (result.staff and result.staff.faults)
    return result.tasks[0]
