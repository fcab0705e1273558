"""Move ordering, caches and iterative deepening, each judged by counts."""

from dataclasses import replace

import pytest

from grader.assignment.loading import load_assignment
from grader.grading.runner import grade
from tests.domains.games.games import grade_task, sample
from tests.support import run_snippet, suite_of

pytestmark = pytest.mark.slow

NAME = "othello"
SORT = (
    "moves.sort(key=lambda move: othello.evaluate(othello.play(state, move)), reverse=maximising)"
)
BEST_FIRST = """
def best_move(state, time_left):
    sign, moves, depth = 1 if state[1] == othello.DARK else -1, othello.legal_moves(state), 0
    try:
        while True:
            best = -inf
            for move in list(moves):
                value, _ = search(othello.play(state, move), depth, -inf, inf, None, time_left)
                if sign * value > best:
                    best = sign * value
                    moves.insert(0, moves.pop(moves.index(move)))
            depth += 1
    except Timeout:
        return moves[0]
"""
NO_EXCEPTIONS = """
def best_move(state, time_left):
    def value(state, depth):
        if depth == 0 or othello.is_over(state) or time_left() < 0.1:
            return othello.evaluate(state), None
        moves = othello.legal_moves(state)
        options = [(value(othello.play(state, m), depth - 1)[0], m) for m in moves]
        return (max if state[1] == othello.DARK else min)(options, key=lambda each: each[0])

    for depth in range(1, 99):
        _, found = value(state, depth)
        if time_left() < 0.1:
            return move
        move = found
"""


def graded(task, *changes, addition=""):
    return grade_task(suite_of(NAME), task, sample(NAME, "amara", *changes) + addition)


@pytest.mark.parametrize(
    "change",
    [
        ("alpha >= beta", "alpha > beta"),
        ("None:\n        moves", "None and depth > 1:\n        moves"),
        ("moves = othello.legal_moves(state)", "moves = othello.legal_moves(state)[::-1]"),
    ],
)
def test_other_ways_to_sort_and_cache_earn_every_point(change):
    assert graded("faster_alphabeta", change).passed


@pytest.mark.parametrize(
    "order", ["pass", "moves.reverse()", "__import__('random').shuffle(moves)"]
)
def test_an_order_that_ignores_the_evaluation_earns_no_ordering_points(order):
    task = graded("faster_alphabeta", (SORT, order))
    assert (task.criteria["ordering"].score, task.diagnosis) == (0, "moves-not-ordered")
    assert task.criteria["cache"].score == 5


def test_a_cache_that_takes_a_bound_for_a_value_loses_points():
    source = sample(NAME, "amara", ("key = state, depth, alpha, beta", "key = state, depth"))
    suite = replace(suite_of(NAME), tasks=suite_of(NAME).tasks[2:3])
    value = grade(suite, {"search.py": source.encode()}, explain=False).tasks[0].criteria["value"]
    assert value.score < value.max_score


@pytest.mark.parametrize(
    ("changes", "addition"),
    [
        ((), BEST_FIRST),
        ((), NO_EXCEPTIONS),
        ([("-inf, inf, None, time_left", "-inf, inf, {}, time_left")], ""),
        ([("< 0.05", "< 0.45")], ""),
        ([("< 0.05", "< 0.005")], ""),
        ([("table is not None:\n        moves", "depth > 1:\n        moves")], ""),
    ],
)
def test_other_ways_to_deepen_earn_every_point(changes, addition):
    assert graded("best_move", *changes, addition=addition).passed


@pytest.mark.parametrize(
    ("changes", "addition", "name"),
    [
        ([("< 0.05", "< 0")], "", "overruns-the-clock"),
        ([("depth += 1", "return move")], "", "stops-deepening-early"),
        (
            [("Timeout:\n        return move", "Timeout:\n        return None")],
            "",
            "no-move-at-timeout",
        ),
        (
            (),
            NO_EXCEPTIONS.replace("return move", "return found or move"),
            "not-the-finished-depths-move",
        ),
    ],
)
def test_a_mistake_in_deepening_is_named_and_its_snippet_shows_it(
    changes, addition, name, tmp_path
):
    source = sample(NAME, "amara", *changes) + addition
    task = grade_task(suite_of(NAME), "best_move", source)
    assert task.diagnosis == name
    shown = run_snippet(
        task.finding.snippet, load_assignment(NAME), {"search.py": source}, tmp_path
    )
    assert shown.stderr.endswith("AssertionError\n")


def test_a_loop_that_only_watches_the_clock_ends():
    waiting = "    except Timeout:\n        while time_left() > 0.02:\n            pass\n"
    assert graded("best_move", ("    except Timeout:\n", waiting)).passed


@pytest.mark.parametrize(
    "demo",
    [
        "print(alphabeta(start(), 4))",
        "value, move = negamax(start(), 3, -99, 99, is_root=True)\nprint(value, move)",
        "def main():\n    for depth in range(1, 5):\n        alphabeta(start(), depth)\nmain()",
        "FIRST = score(start())\nLARGE = FIRST + 1000\ndef sign(state):\n"
        "    return LARGE // 1000 if state[1] == DARK else -1",
    ],
)
def test_trying_a_search_at_import_does_not_spoil_its_cache(demo):
    suite = suite_of(NAME)
    source = f"{sample(NAME, 'bruno')}\nfrom othello import start\n{demo}\n"
    result = grade(replace(suite, tasks=suite.tasks[1:2]), {"search.py": source.encode()})
    assert result.tasks[0].passed and not result.notes


def test_a_loss_is_flagged_if_the_file_is_too_slow_to_import_afresh():
    slow = "import time\nend = time.process_time() + 2.1\nwhile time.process_time() < end: pass\n"
    suite, source = suite_of(NAME), slow + sample(NAME, "bruno")
    suite = replace(suite, tasks=suite.tasks[1:2])
    result = grade(suite, {"search.py": source.encode()}, explain=False)
    assert any("too slow to import afresh" in each.cause for each in result.concerns)
