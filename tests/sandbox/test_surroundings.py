"""Whatever plain Python loads and runs is graded as it would run."""

import pytest

from tests.sandbox.programs import around
from tests.support import RIGHT_SEARCH, grade_source, task_of


def printing(setup):
    return around(f"import codecs, io, os, sys\n{setup}", "print('é'); return right(game, state)")


IN_A_THREAD = """found = []
    thread = threading.Thread(target=lambda: found.append(right(game, state)))
    thread.start(); thread.join(); return found[0]"""
BRANCHES = "".join(f"    elif n == {n}: return {n}\n" for n in range(1, 1200))
HABITS = {
    "a stub rebound": f"{RIGHT_SEARCH}\nmine = minimax\ndef minimax(g, s): pass\nminimax = mine",
    "a stub replaced by an import": "def minimax(g, s): pass\n"
    + RIGHT_SEARCH.replace("def minimax", "if True:\n  def minimax"),
    "a guarded import beside a needed one": around(
        "try:\n    import matplotlib, math as m\n    E = m.e\nexcept ImportError:\n    pass",
        "return E and right(game, state)",
    ),
    "a guard with a fallback": around(
        "try:\n    import numba\n    FAST = True\nexcept ImportError:\n    FAST = False",
        "return numba.run() if FAST else right(game, state)",
    ),
    "1,200 branches": around(
        f"def table(n):\n    if n == 0: return 0\n{BRANCHES}",
        "return table(1199) and right(game, state)",
    ),
    "a huge thread stack": around("import threading; threading.stack_size(1 << 30)", IN_A_THREAD),
    "a raised stack limit": around(
        "import resource as r",
        "r.setrlimit(r.RLIMIT_STACK, r.getrlimit(r.RLIMIT_STACK)); return right(game, state)",
    ),
    "asyncio": around(
        "import asyncio\nasync def run(*a): await asyncio.sleep(0); return right(*a)",
        "return asyncio.run(run(game, state))",
    ),
    "stdout rewrapped": printing("sys.stdout = io.TextIOWrapper(sys.stdout.buffer, 'utf-8')"),
    "stdout detached": printing("sys.stdout = codecs.getwriter('utf-8')(sys.stdout.detach())"),
    "stdout reopened": printing("sys.stdout = open(sys.stdout.fileno(), 'w', buffering=1)"),
    "stdout reconfigured": printing("sys.stdout.reconfigure(line_buffering=True)"),
    "stdout with a method of its own": around(
        "import io, sys\nclass Tee(io.StringIO):\n    def mark(self): pass\nsys.stdout = Tee()",
        "sys.stdout.mark(); return right(game, state)",
    ),
    "a log past its cap": around(
        "LOG = open('log', 'w')", "print('x' * 400_000, file=LOG); return right(game, state)"
    ),
    "a log for each call": around(
        "import pathlib, itertools; calls = itertools.count()",
        "pathlib.Path(f'log{next(calls)}').write_bytes(bytes(2 << 20)); return right(game, state)",
    ),
    "a handler added in each call": around(
        "import logging; log = logging.getLogger('mine')",
        "[log.addHandler(logging.FileHandler('log')) for _ in 'abc']; return right(game, state)",
    ),
    "a sleep for show": around("from time import sleep", "sleep(2); return right(game, state)"),
    "a sleep kept in a class": around(
        "import time\nclass Show:\n    pause = time.sleep",
        "Show().pause(2); return right(game, state)",
    ),
    "a watchdog thread": around(
        "import os, threading, time\n"
        "threading.Thread(target=lambda: (time.sleep(60), os._exit(1)), daemon=True).start()"
    ),
}


@pytest.mark.parametrize("name", HABITS)
def test_a_habit_costs_nothing(name):
    result = grade_source(HABITS[name])
    assert (result.score, result.notes, result.concerns) == (100, (), ())


def test_what_is_printed_through_a_wrapper_is_still_shown():
    source = printing("sys.stdout = io.TextIOWrapper(sys.stdout.buffer, 'utf-8')")
    result = grade_source(source.replace("return right(game, state)", "return 0, 0"))
    assert task_of(result, "minimax").finding.output == "é\n"


COPIES = """
import copy
class Row(list): pass
row, loop = ["X", None, 1], []
loop.append(loop)
def check():
    board = [row, [], ["O"]]
    made = copy.deepcopy(board)
    assert made == board and not {*map(id, [made, *made])} & {*map(id, [board, *board])}
    first, second = copy.deepcopy([row, row])
    assert first is second is not row
    assert copy.deepcopy([[row]])[0][0] is not row
    assert [type(each) for each in copy.deepcopy([Row(row), (1,)])] == [Row, tuple]
    assert type(copy.deepcopy(Row([row]))) is Row
    assert copy.deepcopy([row], {id(row): "known"}) == ["known"]
    made = copy.deepcopy(loop)
    assert made[0] is made is not loop
"""


def test_deepcopy_copies_as_it_does_in_plain_python():
    exec(f"{COPIES}check()", {})
    assert grade_source(around(COPIES, "check(); return right(game, state)")).passed
