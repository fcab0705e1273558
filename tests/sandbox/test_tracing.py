"""What a traced run shows of a call."""

from dataclasses import replace
from math import inf

import pytest

from grader.contract.suite import needs_of
from grader.core.case import Outcome
from grader.core.program import Program
from grader.core.tasks import Limits
from grader.sandbox.launcher import server_for
from grader.sandbox.session import Session
from tests.support import RIGHT_SEARCH, suite_of


def traced(source, seconds=0.5):
    suite = suite_of(seed=None)
    part = suite.tasks[1]
    program = Program({part.task.file: source.encode()})
    with Session(server_for(needs_of(suite)), program) as session:
        session.load(replace(part.task, limits=Limits(seconds, seconds)))
        return session.run([part.cases[0]], traced=True)[0]


def test_an_answer_is_shown_as_python_prints_it():
    run = traced("def alphabeta(game, state):\n    return 1, [state], object()")
    assert run.as_returned.startswith("(1, [<state A") and run.as_returned.endswith("object>)")


def test_the_students_own_bounds_are_seen_at_each_read():
    run = traced(RIGHT_SEARCH)
    assert [each.position for each in run.read_contexts] == list(run.trace)
    assert run.read_contexts[0][1:] == ("search", (("alpha", -inf), ("beta", inf)))
    assert run.read_contexts[-1].variables != run.read_contexts[0].variables


def test_an_endless_loop_is_told_from_the_loops_that_it_calls():
    run = traced("""\
def helper():
    count = 0
    while count < 50:
        count += 1

def alphabeta(game, state):
    print("x" * 5000, "the end")
    for _ in range(10**9):
        helper()
""")
    assert run.outcome is Outcome.TIMEOUT
    assert {function for _, _, function in run.stuck} == {"alphabeta"}
    assert run.output.startswith("…x") and run.output.endswith("the end\n")


@pytest.mark.parametrize(
    ("line", "outcome"),
    [("threading.Event().wait(30)", Outcome.TIMEOUT), ("bytes(1 << 30)", Outcome.MEMORY)],
)
def test_a_wait_or_a_lack_of_memory_has_its_line_and_output(line, outcome):
    run = traced(f"import threading\ndef alphabeta(game, state):\n    print('here')\n    {line}")
    assert (run.outcome, run.frames, run.output) == (
        outcome,
        (("search.py", 4, "alphabeta"),),
        "here\n",
    )


@pytest.mark.parametrize(
    ("body", "clues"),
    [
        ("helper(0)\n    return 1", []),
        ("return helper(0)", [("falls off", "helper")]),
        ("return helper(1) or 1 / 0", []),
        ("a, b = helper(0)", [("falls off", "helper")]),
        ("helper(0)", [("never returns", "alphabeta")]),
        ("return None", []),
        ("seen.append(1)\n    return 1", [("default", "seen")]),
        ("total[0] += 1\n    return 1", [("global", "total")]),
    ],
)
def test_a_missed_return_and_whatever_outlives_a_call_are_seen(body, clues):
    run = traced(f"""\
total = [0]
def helper(flag):
    if flag:
        return 0
    flag += 1
def alphabeta(game, state, seen=[]):
    {body}
""")
    assert [clue[:2] for clue in run.clues] == clues
