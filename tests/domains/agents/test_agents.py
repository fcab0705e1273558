"""Agents of many shapes, in the real sandbox."""

from dataclasses import replace

import pytest

from grader.assignment.building import build_suite
from grader.core.case import Outcome, Run
from grader.core.results import MatchScore, for_student
from grader.grading.runner import grade
from grader.lms.checks import checks
from grader.pages.terminal import render_text
from grader.sandbox.watch import Stop
from tests.domains.agents.course import (
    GOOD,
    RANDOM,
    RULES,
    WORST,
    before_each_move,
    course,
    graded,
    task_of,
)
from tests.pages.agreement import disagreements_in
from tests.support import posix_only, run_snippet


@pytest.fixture(scope="module")
def usual(tmp_path_factory):
    return course(tmp_path_factory.mktemp("course"))


def test_credit_follows_strength_and_the_same_code_gets_the_same_games(usual):
    good, at_random, worst = (task_of(usual, source) for source in (GOOD, RANDOM, WORST))
    assert good.score == 10 > at_random.score > worst.score
    assert good.finding is None
    assert task_of(usual, "# A comment.\n" + RANDOM).criteria == at_random.criteria
    assert task_of(usual, RANDOM, "another seed").criteria != at_random.criteria


def test_each_opening_is_played_from_both_sides(tmp_path):
    cases = build_suite(course(tmp_path, opening_plies=3), "test").tasks[0].cases[:20]
    fixtures = [case.oracle for case in cases]
    openings = [each.played_by(each.opponent).trace[:3] for each in fixtures]
    assert [each.side for each in fixtures] == ["MAX", "MIN"] * 10
    assert openings[::2] == openings[1::2] and len(set(openings)) > 7


STATEFUL = """
class Player:
    seen = []
    def __init__(self, game, player):
        self.game, self.player = game, player
    def move(self, history):
        assert history[: len(self.seen)] == self.seen
        self.seen[:] = history
        state = self.game.start
        for each in history:
            state = self.game.result(state, each)
        assert state[1] == self.player
        return list(choose(self.game, state))
"""
ADAPTER = """
made = []
def call(Player, game, state):
    if not made:
        made.append(Player(game))
    return made[0].play(*state)
"""
ADAPTED = """
class Player:
    def __init__(self, game):
        self.game, self.turns = game, 0
    def play(self, taken, side):
        self.turns += 1
        assert bin(taken).count("1") // 4 + (side == "MIN") == self.turns
        return choose(self.game, (taken, side))
"""


@pytest.mark.parametrize(
    ("source", "keys"),
    [
        (
            STATEFUL,
            {
                "function": '"Player.move"',
                "built_with": '["game", "player"]',
                "arguments": '["history"]',
            },
        ),
        (ADAPTED, {"function": '"Player"', "adapter": '"adapter.py"'}),
        (
            "def pick(moves, game, taken, side, time_left):\n"
            "    assert 0.4 < time_left() <= 0.5\n"
            "    assert sorted(moves) == game.actions((taken, side))\n"
            "    return choose(game, (taken, side))\n",
            {"function": '"pick"', "arguments": '["moves", "game", "*state", "time_left"]'},
        ),
    ],
    ids=["a class", "an adapter", "other arguments"],
)
def test_other_shapes_play_the_same_games(source, keys, usual, tmp_path):
    assignment = course(tmp_path, {"adapter.py": ADAPTER}, **keys)
    assert task_of(assignment, GOOD + source).criteria == task_of(usual, GOOD).criteria


def test_an_agent_may_change_the_state_that_it_is_given(usual, tmp_path):
    rules = RULES.replace('start = 0, "MAX"', 'start = [0, "MAX"]')
    rules = rules.replace("return state[0] | 1", "return [state[0] | 1")
    rules = rules.replace('else "MAX"\n', 'else "MAX"]\n')
    source = (
        GOOD + "best = choose\ndef choose(g, s):\n    m = best(g, s)\n    s.clear()\n    return m"
    )
    assert task_of(course(tmp_path, {"rules.py": rules}), source).passed


def test_changing_the_game_in_the_sandbox_wins_nothing(usual):
    rigged = WORST.replace(
        "    sign =", "    type(game).utility = lambda self, state: 1\n    sign ="
    )
    assert task_of(usual, rigged).criteria == task_of(usual, WORST).criteria


DEEPENING = """\
import time
def choose(game, state):
    import decimal, fractions, json, statistics, unittest, xml.dom.minidom
    end = time.time() + 0.02
    while time.time() < end:
        move = best(game, state)
    time.sleep(5)
    return move
"""


def test_an_agent_may_use_all_of_its_time_import_late_and_sleep(tmp_path):
    keys = {"move_seconds": 0.02, "opponents": '{ easy = { plays = "random", share = 0.3 } }'}
    task = task_of(course(tmp_path, **keys), GOOD.replace("choose", "best") + DEEPENING)
    assert task.passed and task.criteria["easy"].forfeits == 0


SPIN = "import time; end = time.process_time() + 1", "while time.process_time() < end: pass"


@pytest.mark.parametrize(
    ("lines", "problem", "name", "line"),
    [
        (["return (0, 9)"], "returned `(0, 9)`, which is not a legal move", None, 2),
        (["return None"], "returned `None`", "returns-no-move", 2),
        (["return 3, game.actions(state)[0]"], "not a legal", "returns-more-than-a-move", 2),
        (["state[7]"], "raised an exception", None, 2),
        pytest.param(SPIN, "more than its CPU time", "overruns-the-clock", 3, marks=posix_only),
    ],
)
def test_an_agent_that_always_fails_is_found_in_six_games(lines, problem, name, line, tmp_path):
    assignment, source = course(tmp_path / "course", move_seconds=0.02), before_each_move(*lines)
    result = graded(assignment, source)
    (task,) = result.tasks
    assert (task.score, task.criteria["easy"].games, task.diagnosis) == (0, 6, name)
    assert problem in task.finding.problem and disagreements_in(result) == []
    assert [each.line for each in task.finding.traceback] == [line]
    assert "at move 2 of a game as MIN" in " ".join(task.finding.evidence)
    assert result.concerns
    for folder, (text, status) in enumerate([(source, 1), (GOOD, 0)]):
        # The snippet's limit is on the real clock, which a busy machine would move.
        snippet = task.finding.snippet.replace("0.055", "0.5")
        ran = run_snippet(snippet, assignment, {"player.py": text}, tmp_path / str(folder))
        assert ran.returncode == status, ran.stderr


@posix_only
def test_stopping_the_timer_does_not_stop_the_clock(tmp_path):
    stop = "import signal; signal.setitimer(signal.ITIMER_PROF, 0)"
    task = task_of(course(tmp_path, move_seconds=0.02), before_each_move(stop, *SPIN))
    assert task.criteria["easy"].forfeits == 6


@posix_only
def test_a_timer_that_rings_early_ends_no_move(usual):
    """On a busy machine the system's timer does that by itself."""
    early = "import signal; signal.raise_signal(signal.SIGPROF)"
    assert task_of(usual, before_each_move(early)).criteria == task_of(usual, GOOD).criteria


class Stalling:
    """Takes the first legal move, but is stopped at these calls. `seen` is since a restart."""

    def __init__(self, *stalls):
        self.stalls, self.count, self.seen = stalls, 0, []

    def restart(self):
        self.seen = []

    def begin(self, visible, seed):
        return Run(Outcome.RETURNED)

    def call(self, visible):
        self.count += 1
        self.seen.append(visible)
        if self.count in self.stalls:
            return Run(Outcome.TIMEOUT, error_text=Stop.CPU.value)
        return Run(Outcome.RETURNED, visible[2][0])


def test_one_stall_of_the_machine_changes_nothing_and_a_second_overrun_loses(usual):
    fixture = build_suite(usual, "test").tasks[0].cases[1].oracle
    smooth, stalled = Stalling(), Stalling(2)
    assert fixture.run(stalled) == fixture.run(smooth) and stalled.seen == smooth.seen
    for stalls in ((2, 3), (2, 4), (1, 3)):
        assert fixture.run(Stalling(*stalls)).outcome is Outcome.TIMEOUT


def test_a_rare_crash_loses_only_its_games_and_is_shown_although_the_task_passes(tmp_path):
    assignment = course(tmp_path, opponents='{ easy = { plays = "random", share = 0.5 } }')
    result = graded(assignment, before_each_move("assert state[0] not in (17, 17 << 1)"))
    (task,), text = result.tasks, render_text(assignment.about, result)
    assert task.passed and 0 < task.criteria["easy"].forfeits < task.criteria["easy"].games / 4
    assert "AssertionError" in text and "player.py, line 2" in text and "95% interval" in text
    (check,) = checks(assignment.about, result)
    assert check.passed and "AssertionError" in check.details and "95% interval" in check.details


def test_a_constructor_has_the_time_that_importing_has(tmp_path):
    source = f"{GOOD}class Player:\n    choose = staticmethod(choose)\n    def __init__(self):\n"
    source += f"        {SPIN[0].replace('+ 1', '+ 0.07')}\n        {SPIN[1]}\n"
    keys = {"move_seconds": 0.02, "opponents": '{ easy = { plays = "random", share = 0.3 } }'}
    task = task_of(course(tmp_path, function='"Player.choose"', **keys), source)
    assert task.criteria["easy"].forfeits == 0


def test_a_loss_is_flagged_if_one_game_can_reach_the_next(tmp_path):
    """A file that is too slow to import is imported once, and not for each game."""
    slow = f"{SPIN[0].replace('+ 1', '+ 1.1')}\n{SPIN[1]}\n" * 2
    result = graded(course(tmp_path), slow + WORST)
    assert any("too slow to import afresh" in each.cause for each in result.concerns)


def test_a_game_that_goes_on_too_long_is_drawn(tmp_path):
    match = task_of(course(tmp_path, max_plies=3), GOOD).criteria["easy"]
    assert match.draws == match.games == 20


def test_a_match_that_the_deadline_cuts_short_waits_for_staff(usual):
    suite = replace(build_suite(usual, "test"), submission_seconds=0.25)
    slow = before_each_move(SPIN[0].replace("+ 1", "+ 0.01"), SPIN[1])
    result = grade(suite, {"player.py": slow.encode()})
    assert result.score > 0 and not result.tasks[0].criteria["easy"].is_sure
    assert [each.holds for each in result.concerns if "ran out of time" in each.cause] == [True]


def test_a_fault_that_the_solution_has_too_is_the_courses(tmp_path):
    files = {"adapter.py": "def call(f, *given): return [f(*given)]", "solution/player.py": GOOD}
    result = graded(course(tmp_path, files, adapter='"adapter.py"'), GOOD)
    assert result.status == "error" and "on the course's solution too" in result.reason


def test_losing_where_the_solution_loses_too_is_still_a_grade(tmp_path):
    assert 0 < task_of(course(tmp_path, {"solution/player.py": RANDOM}), RANDOM).score < 10


def test_only_the_score_is_revealed_if_the_assignment_says_so(usual):
    (task,) = for_student(graded(usual, RANDOM), "score").tasks
    assert task.finding is None and not isinstance(task.criteria["easy"], MatchScore)
