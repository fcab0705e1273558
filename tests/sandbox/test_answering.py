"""Questions and their trace, through a real child."""

import contextlib

import pytest

from grader.contract.convention import Convention
from grader.core.case import Case, Lookup, Numbers, Outcome
from grader.core.program import Program
from grader.core.tasks import Limits, Script, Task
from grader.sandbox.child import wire
from grader.sandbox.dependencies import pickle_of
from grader.sandbox.launcher import Needs, Server
from grader.sandbox.session import Session

# Only the grader's own modules are sent to a child, so the world is taken from a caller's frame.
HAND_OVER = "import sys\ndef call(function): return function(sys._getframe(2).f_locals['world'])"
TASK = Task(
    "task", "work.py", "solve", {}, None, Limits(cpu_seconds=20), {}, Script("a.py", HAND_OVER)
)
GRAPH = Lookup({("next", (0, 0)): [((0, 1), 2.5)], "goal": None})


@pytest.fixture(scope="module")
def server():
    server = Server(Needs(pickle_of({"task": Convention(TASK)})))
    yield server
    server.close()


@contextlib.contextmanager
def session_of(server, *lines):
    source = "def solve(world):\n    " + "\n    ".join(lines)
    with Session(server, Program({"work.py": source.encode()})) as session:
        session.load(TASK)
        yield session


@pytest.fixture
def run(server):
    def run(oracle, *lines, disclosed=()):
        with session_of(server, *lines) as session:
            return session.run([Case("family", (), oracle, disclosed=disclosed)])[0]

    return run


@pytest.mark.parametrize("disclosed", [(), range(3)])
def test_numbers_are_traced_in_order_with_their_repeats(run, disclosed):
    reads = "return [world.read(n) for n in (2, 0, 2, 2, 1, 0)]"
    done = run(Numbers([5, 0.5, 7]), reads, disclosed=disclosed)
    assert (done.answer, done.trace) == ([7, 5, 7, 7, 0.5, 5], (2, 0, 2, 2, 1, 0))


def test_any_question_is_answered_and_traced(run):
    asks = "world.ask(('next', (0, 0)))[0] == ((0, 1), 2.5)"
    done = run(GRAPH, f"return {asks}, world.ask('goal'), {asks}")
    assert done.answer == [True, None, True]
    assert done.trace == (("next", (0, 0)), "goal", ("next", (0, 0)))


def test_disclosed_answers_keep_their_place_among_those_that_are_asked_for(run):
    oracle = Lookup({"a": 1, "b": 2, "c": 3})
    done = run(oracle, "return [world.ask(name) for name in 'cbacc']", disclosed=["c", "a"])
    assert (done.answer, done.trace) == ([3, 2, 1, 3, 3], tuple("cbacc"))


@pytest.mark.parametrize("question", ["'other'", "{1: [2]}", "object()", "'x' * 10_000"])
def test_a_question_with_no_answer_raises_in_the_child(run, question):
    assert run(GRAPH, f"world.ask({question})").error_type == "LookupError"


def test_endless_repeats_of_a_number_are_harmless(run):
    done = run(Numbers([5]), f"return sum(world.read(0) for _ in range({wire.MOST_QUESTIONS * 2}))")
    assert (done.answer, len(done.trace)) == (10 * wire.MOST_QUESTIONS, wire.MOST_QUESTIONS + 1)


def test_endless_questions_are_stopped(run, monkeypatch):
    monkeypatch.setattr(wire, "MOST_QUESTIONS", 50)
    done = run(GRAPH, "for _ in range(500): world.ask('goal')")
    assert (done.outcome, len(done.trace)) == (Outcome.CRASHED, 50)


@pytest.mark.parametrize(("oracle", "call"), [(Numbers([5]), "ask(0)"), (GRAPH, "read(0)")])
def test_each_oracle_is_reached_only_in_its_own_way(run, oracle, call):
    assert "interfered" in run(oracle, f"return world.{call}").error_text
