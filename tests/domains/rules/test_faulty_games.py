"""A fault in the instructor's game or keys is named before anything is graded."""

import pytest

from grader.assignment.building import build_suite
from grader.assignment.checks import find_warnings
from grader.core.errors import InputError
from grader.domains.rules.states import comparable, text_of
from tests.domains.positions.games import KALAH, POINTS, THREE, course_in, edited
from tests.support import run_grader

END = "not any(state[0][:PITS]) or not any(state[0][PITS + 1 : -1])"
MOVES = "[pit for pit in range(PITS) if pits[side * (PITS + 1) + pit]]"
LEAD = "sum(state[0][: PITS + 1]) -"


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ((END, "False", MOVES, "[0]"), "does not end"),
        ((END, "False"), "gives no move"),
        (
            ("return tuple(pits),", "return (*pits[:-1], __import__('random').randrange(99)),"),
            "does not repeat",
        ),
        (('"MIN" if state[1] else "MAX"', "state[1]"), 'must give "MAX" or "MIN"'),
        ((LEAD, "None and"), "`utility` must give a number"),
        ((LEAD, "0 *"), "the same `utility`"),
        (("seeds -= 1", "seeds -= one"), r"rules.py, line \d+: NameError.*at the start"),
        (
            ("    def draw(", "    key = lambda self, state: 1\n\n    def draw("),
            "too few positions",
        ),
        (("    start =", "    first ="), "`start = "),
        (("def utility", "def payoff"), "abstract.*utility"),
        (("class Kalah(Game)", "class Kalah"), "exactly one subclass"),
        (("PITS = 4", "import nowhere"), "line 3: ModuleNotFoundError"),
        (("PITS = 4", "PITS = ("), "SyntaxError"),
    ],
)
def test_a_faulty_game_is_refused_with_its_cause(changes, words, tmp_path):
    with pytest.raises(InputError, match=words):
        build_suite(course_in(tmp_path, "kalah", files={"rules.py": edited(KALAH, *changes)}), "a")


def test_verify_names_a_result_that_changes_its_argument(tmp_path):
    course_in(tmp_path, "three")
    (tmp_path / "rules.py").write_text(edited(THREE, "copy.deepcopy", "copy.copy"))
    ran = run_grader("verify", tmp_path)
    assert ran.returncode == 2 and "`result` changes the state that it is given" in ran.stderr


def test_a_key_that_holds_the_history_gets_a_warning(tmp_path):
    rules = edited(THREE, "return state.columns", "return state")
    assignment = course_in(tmp_path, "three", "points = { value = 1 }\n", {"rules.py": rules})
    assert any("differ by `key`" in each for each in find_warnings(assignment))


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ('interface = "aima"\n' + POINTS, "`interface` does not go with `game`"),
        ("chance = true\n" + POINTS, "`chance` does not go"),
        ('arguments = ["state", "depth"]\n' + POINTS, "no way to the hidden evaluation"),
        ('arguments = ["game", "state", "time_left"]\n' + POINTS, "time_left"),
        ("points = { move = 1, deepening = 1 }\n", "a task of its own"),
        ("depth_limited = false\npoints = { move = 1, cache = 1 }\n", "needs a depth limit"),
        ('evaluation = "laed"\n' + POINTS, "check its spelling"),
        ('evaluation = "lead"\n' + POINTS, "`as_evaluation`"),
        (POINTS + "own_cases = [{ moves = [9], depth = 1 }]\n", "move 1, 9, is not legal"),
        (POINTS + "options = { a = 1 }\n", "are for an `adapter`"),
    ],
)
def test_keys_that_cannot_work_are_refused_with_the_fix(keys, words, tmp_path):
    with pytest.raises(InputError, match=words):
        course_in(tmp_path, "kalah", keys, {"starter/search.py": "def lead(board, colour): ...\n"})


class Piece:
    __slots__ = ("board", "square")

    def __init__(self, square, board=None):
        self.square, self.board = square, board


def test_states_are_compared_by_their_data():
    def board(square):
        pieces = {"pieces": []}
        pieces["pieces"].append(Piece(square, pieces))
        return pieces

    assert comparable(board((1, 2))) == comparable(board([1, 2])) != comparable(board((2, 1)))
    assert text_of([Piece({"b", "a"})]) == "[Piece(board=None, square={'a', 'b'})]"
