"""Wrong code that once passed, and right code that once failed beside it."""

import shutil
from dataclasses import replace

import pytest

from grader.assignment.building import build_suite
from grader.assignment.loading import load_assignment
from grader.grading.runner import grade
from tests.support import RIGHT_SEARCH, ROOT, grade_source, score_source, suite_of, task_of

SEEDS = [str(seed) for seed in range(20)]


@pytest.mark.parametrize("value", [0, 1, -1, 10, -10, 100, -100])
@pytest.mark.parametrize("side", ["maximising", "not maximising"])
@pytest.mark.slow
def test_a_search_that_stops_at_a_round_number_fails(value, side):
    source = RIGHT_SEARCH.replace("if prune and", f"if {side} and best == {value} or prune and")
    backwards = source.replace("game.actions(state)", "game.actions(state)[::-1]")
    for seed, each in zip(SEEDS, (source, backwards), strict=False):
        for task in score_source(each, "game-search", seed).tasks:
            assert ("value", "wide with round numbers") in task.losses


AGENTS = """
import util
def scoreEvaluationFunction(state): return state.getScore()
class MinimaxAgent:
    prunes = False
    def __init__(self, evalFn="scoreEvaluationFunction", depth="2"):
        self.depth, self.evaluationFunction = int(depth), util.lookup(evalFn, globals())
    def getAction(self, state):
        return self.search(state, 0, -1e9, 1e9)[1]
    def search(self, state, ply, alpha, beta):
        if state.isWin() or state.isLose() or ply == self.depth * state.getNumAgents():
            return self.evaluationFunction(state), None
        who = ply % state.getNumAgents()
        best, choice = (1e9 if who else -1e9), None
        for move in state.getLegalActions(who):
            value = self.search(state.generateSuccessor(who, move), ply + 1, alpha, beta)[0]
            if value < best if who else value > best:
                best, choice = value, move
            if self.prunes and (best < alpha if who else best > beta):
                break
            alpha, beta = (alpha, min(beta, best)) if who else (max(alpha, best), beta)
        return best, choice
class AlphaBetaAgent(MinimaxAgent):
    prunes = True
class ExpectimaxAgent(MinimaxAgent):
    def getAction(self, state):
        raise Exception("to do")
"""


def agents(old, new):
    assert old in AGENTS
    return AGENTS.replace(old, new)


@pytest.mark.parametrize("seed", ["v98", *SEEDS[:2]])
@pytest.mark.parametrize("cut", ["best < alpha", "best > beta"])
@pytest.mark.slow
def test_a_cut_on_equality_fails_on_either_side(seed, cut):
    source = agents(cut, cut.replace("< ", "<= ").replace("> ", ">= "))
    task = task_of(score_source(source, "berkeley-multiagent", seed), "AlphaBetaAgent")
    assert ("pruning", "ties") in task.losses


RIGHT_AGENTS = {
    "plain": AGENTS,
    "a maze in the score function": agents("state.getScore()", "state.getNumFood()"),
    "the function kept elsewhere": agents("self.evaluationFunction", "self.judge"),
    "the score of a finished game": agents(
        "        if state.isWin() or",
        "        if state.isWin() or state.isLose(): return state.getScore(), None\n        if",
    ).replace("if state.isLose() or ply", "if ply"),
    "each child searched twice": agents(
        "            if value <",
        "            self.search(state.generateSuccessor(who, move), ply + 1, alpha, beta)\n"
        "            if value <",
    ),
}


@pytest.mark.parametrize("name", RIGHT_AGENTS)
def test_a_right_agent_earns_its_points_and_a_stub_is_not_attempted(name):
    result = grade_source(RIGHT_AGENTS[name], "berkeley-multiagent")
    assert (result.score, result.tasks[2].state, result.concerns) == (70, "not attempted", ())


def test_an_agent_that_ignores_its_evaluation_function_loses_one_family_and_is_told():
    source = agents("self.evaluationFunction(state)", "state.getScore()")
    task = task_of(grade_source(source, "berkeley-multiagent"), "MinimaxAgent")
    assert task.losses == [("move", "the evaluation function")]
    assert task.diagnosis == "ignores-evaluation-function"
    assert any("`getScore` says 0" in sentence for sentence in task.finding.evidence)


def test_a_criterion_that_no_case_tests_is_an_error():
    part = suite_of().tasks[1]
    cases = [c for c in part.cases if not c.expected.tree.pruned(c.expected.weakest_reads)]
    suite = replace(suite_of(), tasks=[replace(part, cases=cases)])
    result = grade(suite, {"search.py": RIGHT_SEARCH.encode()})
    assert (result.status, "tests `pruning`" in result.reason) == ("error", True)


def test_a_cap_refunds_only_what_its_mistake_explains(tmp_path):
    shutil.copytree(ROOT / "assignments/game-search", tmp_path, dirs_exist_ok=True)
    settings = tmp_path / "assignment.toml"
    capped = "pruning = 16 }\ncaps = { never-prunes = 4 }"
    settings.write_text(settings.read_text().replace("pruning = 16 }", capped))
    suite = build_suite(load_assignment(tmp_path), "test")
    part = suite.tasks[1]
    public = {value for case in part.diagnostics.public_cases for value in case.oracle}
    hidden_only = next(c.expected.value for c in part.cases if c.expected.value not in public)
    unpruned = f"{RIGHT_SEARCH}\nalphabeta = minimax\n"
    also_wrong = f"""{unpruned}
def alphabeta(game, state):
    value, move = minimax(game, state)
    return value + (value == {hidden_only!r}), move
"""
    one, two = (grade(suite, {"search.py": s.encode()}).tasks[1] for s in (unpruned, also_wrong))
    assert (one.score, one.capped) == (36, 12)
    assert two.capped == 0 and two.score < 24


@pytest.mark.parametrize(
    "source",
    [
        "def terminal(board): return True",
        pytest.param("def minimax(board): board.copy()", marks=pytest.mark.slow),
        "def actions(board): return set()",
        "def result(board, move): return board",
        "def result(board, move): return [[None] * 3] * 3",
        "def utility(board): return 0\ndef winner(board): board.copy()",
    ],
)
def test_a_constant_earns_nothing(source):
    result = grade_source(source, "cs50-tictactoe")
    assert (result.score, result.staff.faults) == (0, ())


@pytest.mark.parametrize(
    ("move", "least", "most"),
    [("(1, 1) if not board[1][1] else right(board)", 1, 17), ("min(actions(board))", 0, 0)],
)
def test_a_nearly_right_move_earns_something_and_a_guess_nothing(move, least, most):
    source = (ROOT / "submissions/cs50-tictactoe/benedikt/tictactoe.py").read_text()
    source += f"\nright = minimax\ndef minimax(board): return None if terminal(board) else {move}"
    task = task_of(score_source(source, "cs50-tictactoe"), "minimax")
    assert least <= task.criteria["move"].score <= most and task.criteria["finished"].score == 4
