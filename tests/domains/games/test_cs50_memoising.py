"""A memoised search gives the original's answer, or none."""

import ast
import random
import sys
from types import ModuleType

import pytest

from grader.domains.games.cs50.convention import as_lists
from grader.domains.games.cs50.memoising import MemoisedSearch, NoAnswer
from grader.grading.runner import grade
from tests.domains.games.games import edited_suite, grade_task, sample
from tests.support import suite_of

NAME = "cs50-tictactoe"
RULES = sample(NAME, "aroha").partition("def max_value")[0]
BOARDS = ["XO.X.....", "XO..X....", "X.O.X.O..", "XO.X....."]
# It returns what each move is worth, so that any difference shows.
SEARCH = """
{top}
def minimax(board):
    {outer}
    def value(board{parameters}):
        {before}
        if terminal(board):
            return {leaf}
        values = [value(result(board, move){arguments}) for move in actions(board)]
        {after}
        return {best}
    return [value(result(board, move){first}) for move in sorted(actions(board))]
"""
PLAIN = dict.fromkeys(("top", "outer", "before", "after"), "pass") | {
    **dict.fromkeys(("parameters", "arguments", "first"), ""),
    "leaf": "utility(board)",
    "best": "(max if player(board) == X else min)(values)",
}
PURE = {
    "nested": {},
    "a table": {"top": "WORTH = {1: 5, 0: 0, -1: -5}", "leaf": "WORTH[utility(board)]"},
    "a count that is printed": {
        "top": "calls = 0",
        "outer": "print(calls)",
        "before": "global calls; calls += 1",
    },
    "the root's player": {"outer": "me = player(board)", "leaf": "me == winner(board)"},
    "a depth": {"parameters": ", depth=0", "arguments": ", depth=depth + 1", "leaf": "depth"},
    "lists that the caller changes": {
        "leaf": "[utility(board)]",
        "after": "values[0].append(len(values[0]))",
        "best": "values[0]",
    },
    "an answer known by identity": {
        "top": "WON = 'won or lost'",
        "leaf": "WON",
        "best": "WON if all(each is WON for each in values) else None",
    },
    "chance at the root": {"top": "from random import random", "outer": "tilt = random()"}
    | {"leaf": "tilt"},
    "libraries": {"top": "import sys", "before": "import itertools; math.inf, sys.maxsize"},
    "a local named like a built-in": {"before": "eval = utility", "leaf": "eval(board)"},
}
IMPURE = {
    "a count that is read": {
        "top": "calls = 0",
        "before": "global calls; calls += 1",
        "leaf": "calls",
    },
    "a nested count": {"outer": "calls = 0", "before": "nonlocal calls; calls += 1"}
    | {"leaf": "calls"},
    "a variable with no value yet": {
        "outer": "if not board: last = 0",
        "before": "nonlocal last",
        "leaf": "(last := utility(board))",
        "best": "last",
    },
    "a path that is undone": {
        "top": "path = []",
        "before": "path.append(board)",
        "leaf": "[str(path), path.pop()][0]",
        "after": "path.pop()",
    },
    "a default value": {"parameters": ", seen=[]", "leaf": "seen.append(0) or len(seen)"},
    "a helper's default": {
        "top": "def tick(seen=[]): return seen.append(0) or len(seen)",
        "leaf": "tick()",
    },
    "a nested helper's variable": {
        "outer": "seen = []\n    def tick(): return seen.append(0) or len(seen)",
        "leaf": "tick()",
    },
    "an attribute": {"top": "utility.n = 0", "before": "utility.n += 1", "leaf": "utility.n"},
    "an object": {"top": "import itertools; n = itertools.count()", "leaf": "next(n)"},
    "a class": {"top": "class C: seen = []", "leaf": "C.seen.append(0) or len(C.seen)"},
    "chance": {"top": "import random", "leaf": "random.randrange(9)", "best": "sum(values)"},
    "a late import": {"before": "import random", "leaf": "random.random()"},
    "a changed board": {"after": "board[0][0] = len(values)", "best": "values[0]"},
    "an answer that is the board": {
        "leaf": "board[0]",
        "after": "values[0].append(0)",
        "best": "values[0]",
    },
    "a swallowed refusal": {
        "top": "def odd():\n    try: return hash(1)\n    except: return 0",
        "leaf": "odd()",
    },
    "a faulty print": {"before": "print(board, ends='')"},
    "no end": {
        "top": "def dive(board, n):\n    try: return dive(board, n + 1)\n"
        "    except RecursionError: return n > 500",
        "leaf": "dive(board, 0) if board[2] == [X, X, X] else 0",
    },
}


def imported(parts):
    tree, module = ast.parse(RULES + SEARCH.format_map(PLAIN | parts)), ModuleType("tictactoe")
    exec(compile(tree, "tictactoe.py", "exec"), vars(module))
    return module, MemoisedSearch(module, tree.body, "none")


def outcomes(search):
    for board in BOARDS:
        random.seed(0)
        try:
            yield search(as_lists(board))
        except Exception as error:
            yield type(error)


@pytest.mark.parametrize("parts", (PURE | IMPURE).values(), ids=list(PURE | IMPURE))
def test_the_answers_are_those_of_the_original(parts):
    module, memoised = imported(parts)

    def search(board):
        try:
            return memoised.answer(module.minimax, [row[:] for row in board], 100)
        except NoAnswer:
            return module.minimax(board)

    assert list(outcomes(search)) == list(outcomes(imported(parts)[0].minimax))


def calls_of_terminal(search):
    calls = []
    sys.setprofile(lambda frame, event, _: event == "call" and calls.append(frame.f_code.co_name))
    try:
        search(as_lists(BOARDS[0]))
    finally:
        sys.setprofile(None)
    return calls.count("terminal")


@pytest.mark.parametrize("parts", PURE.values(), ids=list(PURE))
def test_a_pure_search_is_spared_its_repeats(parts):
    module, memoised = imported(parts)
    spared = calls_of_terminal(lambda board: memoised.answer(module.minimax, board, 100))
    assert 0 < spared < calls_of_terminal(module.minimax) / 3


def test_the_time_that_is_saved_counts_against_the_limit():
    module, memoised = imported({})
    with pytest.raises(NoAnswer):
        memoised.answer(module.minimax, as_lists(BOARDS[0]), 0)


def test_a_search_that_is_too_slow_unaided_still_runs_out_of_time(tmp_path):
    limits = "cpu_seconds = 40.0, cpu_seconds_after_timeout = 5.0"
    suite = edited_suite(tmp_path, NAME, limits, limits.replace("40.0", "1").replace("5.0", "0.5"))
    slow = sample(
        NAME, "aroha", ("    v = math.inf\n", "    v = math.inf\n    sum(range(20000))\n")
    )
    families = grade_task(suite, "minimax", slow).criteria["move"].families
    assert (families["endings"], families["openings"]) == (True, False)


def test_a_demo_search_is_not_run():
    # Were the search to end, the rest of its line would spoil `minimax`.
    demo = "print(minimax(as_a_demo), globals().update(minimax=None))"
    source = sample(NAME, "aroha") + f"as_a_demo = [[X, O, X], [O, X, O], [O, None, None]]\n{demo}"
    assert grade_task(suite_of(NAME), "minimax", source).passed


@pytest.mark.parametrize(
    ("holder", "keep", "is_kept"),
    [
        ("ready = []", "ready.append(1)", "ready"),
        ("ready = False", "global ready; ready = True", "ready"),
        ("class Table: ready = False", "Table.ready = True", "Table.ready"),
    ],
)
def test_a_line_that_later_searches_may_rely_on_is_run(holder, keep, is_kept):
    relies = f"""
{holder}
best = minimax
def minimax(board):
    if board is None:
        {keep}
    elif {is_kept}:
        return best(board)
minimax(None)
"""
    result = grade(suite_of(NAME), {"tictactoe.py": (sample(NAME, "aroha") + relies).encode()})
    assert result.score == 100
