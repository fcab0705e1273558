"""What a traced run shows of a call."""

from dataclasses import replace
from textwrap import indent

import pytest

from grader.contract.suite import needs_of
from grader.core.case import Outcome
from grader.core.program import Program
from grader.core.tasks import Limits
from grader.sandbox import messages
from grader.sandbox.launcher import server_for
from grader.sandbox.session import Session
from tests.support import RIGHT_SEARCH, suite_of


def traced(source, seconds=0.5):
    suite = suite_of(seed=None)
    part = suite.tasks[1]
    program = Program({part.task.file: source.encode()}, {part.task.file: part.task.file})
    with Session(server_for(needs_of(suite)), program) as session:
        session.load(replace(part.task, limits=Limits(seconds, seconds)))
        return session.run([part.cases[0]], traced=True)[0]


def test_an_answer_is_shown_as_python_prints_it():
    run = traced("def alphabeta(game, state):\n    return 1, [state], object()")
    assert run.as_returned.startswith("(1, [<state A") and run.as_returned.endswith("object>)")


def variables_at(moment):
    return {name: value.text() for name, value in moment.stack[-1].variables}


def at_the_end(body, before=""):
    run = traced(f"{before}\ndef alphabeta(game, state):\n{indent(body, '    ')}\n    return 0")
    assert run.returned and run.trace == ()
    return variables_at(run.recording.ending)


def test_each_question_has_its_line_its_calls_and_their_variables():
    run = traced(RIGHT_SEARCH)
    asked = [run.recording.question(index) for index in range(len(run.trace))]
    assert [each.subject.number for each in asked] == list(run.trace)
    assert {each.stack[-1][2:4] for each in asked} == {(6, "search")}
    assert asked[0].stack[0].function == "alphabeta"
    assert (variables_at(asked[0])["alpha"], variables_at(asked[0])["beta"]) == ("-inf", "inf")
    assert variables_at(asked[-1])["alpha"] != "-inf"


def test_the_ending_is_in_the_function_that_worked_the_answer_out():
    ending = traced(RIGHT_SEARCH).recording.ending
    assert [(call.function, call.line) for call in ending.stack] == [
        ("alphabeta", 27),
        ("search", 19),
    ]


def test_a_comprehension_is_part_of_its_function():
    run = traced("def alphabeta(game, state):\n    return max(game.evaluate(s) for s in [state])")
    moment = run.recording.question(0)
    assert [call.function for call in moment.stack] == ["alphabeta"]
    assert variables_at(moment)["s"] == "<state A>"


def test_queues_and_objects_show_what_they_hold():
    before = """\
import collections, queue
class Node:
    __slots__ = "state", "parent"
    def __init__(self, state, parent): self.state, self.parent = state, parent
LIMIT = 3"""
    body = """\
line, best = collections.deque([(1,), "a"]), queue.PriorityQueue()
best.put((2, Node("B", Node("A", None))))
seen, cycle = {LIMIT, 1}, []
cycle.append(cycle)"""
    held = at_the_end(body, before)
    assert held["line"] == "deque([(1,), 'a'])" and held["seen"] == "{1, 3}"
    assert held["best"] == "PriorityQueue([(2, Node(state='B', parent=<Node>))])"
    assert held["LIMIT"] == "3" and held["cycle"].startswith("[[[") and "…" in held["cycle"]


def test_looking_at_a_variable_runs_no_code_of_the_students():
    before = """\
class Nosy(list):
    def __repr__(self): return str(self.game.evaluate(self.state))
    __iter__ = __len__ = __str__ = __repr__
class Lazy:
    def __getattr__(self, name): raise SystemExit"""
    body = "nosy, lazy = Nosy([1]), Lazy()\nnosy.game, nosy.state = game, state"
    held = at_the_end(body, before)
    assert (held["nosy"], held["lazy"]) == ("[1]", "<Lazy>")


def test_a_long_run_is_cut_short_and_still_has_its_ending():
    before = "def step(n):\n    return n + 1"
    run = traced(
        f"{before}\ndef alphabeta(game, state):\n    n = 0\n    while n < 50_000: n = step(n)\n"
        "    return n",
        seconds=20,
    )
    assert run.answer == 50_000 and not run.recording.is_whole
    assert len(run.recording.moments) < 1000 and len(run.recording.lines) <= 10_000
    assert run.recording.ending.stack[-1].line == 6
    assert variables_at(run.recording.ending)["n"] == "50000"


@pytest.mark.parametrize(
    "recording",
    [
        {"values": [["list", 0]]},
        {"values": [["1"], *(["list", n, n] for n in range(40))]},
        {"values": [["1"]], "files": [], "moments": [["call", 0, [[1, "f", "2", "g", []]], 1, 0]]},
        {"values": [], "files": [], "moments": [], "lines": [[1, 0, 1]], "whole": True},
    ],
    ids=["holds itself", "doubles at each level", "a line as text", "no such file"],
)
def test_a_forged_recording_is_garbled(recording):
    with pytest.raises(messages.Garbled):
        messages.to_run({"answer": 1, "clues": [], "recording": recording}, ())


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
