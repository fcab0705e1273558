from dataclasses import replace

import pytest

from grader.core.errors import InputError
from grader.domains.games.worlds import match
from grader.domains.games.worlds.connect_four import LINES, WIN, Game
from grader.figures.pictures import picture_text, read_figure
from reference.alphabeta import alphabeta
from reference.evaluations import SENSIBLE
from reference.minimax import minimax
from tests.domains.games.games import edited_suite, grade_task, run_snippet, sample
from tests.support import suite_of

NAME = "connect-four"
GAME = Game()


class Estimating(Game):
    def __init__(self, evaluate):
        self.evaluate = lambda state: evaluate(GAME, state)


def part(name):
    return next(each for each in suite_of(NAME).tasks if each.task.name == name)


def task(name, source):
    return grade_task(suite_of(NAME), name, source)


@pytest.mark.slow
def test_every_line_decides_a_game_for_each_side():
    states = [GAME.after(case.visible["positions"][0]) for case in part("finished games").cases]
    for disc in "XO":
        fours = [[line for line in LINES if all(s[r][c] == disc for r, c in line)] for s in states]
        assert {found[0] for found in fours if len(found) == 1} == set(LINES)
    assert {GAME.utility(state) for state in states if "." not in state[0]} == {0, -WIN}


def test_solved_positions_are_won_as_the_feedback_says():
    game = Estimating(lambda game, state: 0)
    for case in part("winning chances").cases[:4]:
        assert len(case.expected.for_x.moves) % 2 == len(case.expected.for_o.moves) % 2
        for won, value in zip(case.expected, (WIN, -WIN), strict=True):
            first = "" if won.column is None else str(won.column)
            assert alphabeta(game, GAME.after(won.moves + first), 4 if first else 6)[0] == value


def test_the_order_of_a_pair_does_not_give_its_answer_away():
    cases = part("winning chances").cases
    x_first = sum(case.visible["positions"][0] == case.expected.for_x.moves for case in cases)
    assert 0.4 < x_first / len(cases) < 0.6


def test_the_match_search_is_two_ply_minimax():
    evaluate = SENSIBLE["a table of squares"]
    game, choose = Estimating(evaluate), match.searcher(evaluate)
    for case in part("speed").cases[0].visible["positions"][:60]:
        state = GAME.after(case)
        child = GAME.result(state, choose(GAME, state, GAME.actions(state)))
        assert minimax(game, child, 1)[0] == minimax(game, state, 2)[0]


def test_knowing_whose_turn_it_is_earns_nothing():
    source = 'def evaluate(game, state): return 1 if game.to_move(state) == "MAX" else -1'
    assert task("winning chances", source).score == 0


def test_a_lost_game_is_replayed_and_its_snippet_makes_the_same_losing_move(tmp_path):
    source = sample(NAME, "gauri")
    result = task("matches", source)
    (replay,) = read_figure(result.finding.picture).parts
    state = tuple("".join(cell or "." for cell in row) for row in replay.board_after(42))
    assert GAME.winner(state) == {"MAX": "O", "MIN": "X"}[result.counterexample["side"]]
    assert run_snippet(tmp_path, NAME, source, result.finding.snippet) == "AssertionError"
    assert result.score == 10


def test_changing_the_opponents_in_the_sandbox_wins_nothing():
    rigged = "import match\nmatch.OPPONENTS['linear'] = match.random_player\n"
    source = sample(NAME, "delphine")
    assert task("matches", rigged + source).criteria == task("matches", source).criteria


def test_an_instructors_own_game_is_played_first(tmp_path):
    own = 'own_cases = [{ side = "MIN", opponent = "linear", seed = 7 }]\npoints = { random'
    suite = edited_suite(tmp_path, NAME, "points = { random", own)
    assert grade_task(suite, "matches", sample(NAME, "bjorn")).criteria["linear"].games % 2 == 1


@pytest.mark.parametrize(
    ("name", "student"), [("finished games", "fen"), ("winning chances", "gauri")]
)
def test_snippets_fail_as_the_grader_saw(name, student, tmp_path):
    snippet = task(name, sample(NAME, student)).finding.snippet
    assert run_snippet(tmp_path, NAME, sample(NAME, student), snippet) == "AssertionError"


def test_a_full_board_can_be_a_win():
    change = (
        "def evaluate(game, state):",
        'def evaluate(game, state):\n    if "." not in state[0]: return 0',
    )
    families = task("finished games", sample(NAME, "bjorn", change)).criteria["utility"].families
    assert not families["full boards"]


def test_a_slow_evaluation_loses_the_points_for_speed():
    suite, speed = suite_of(NAME), part("speed")
    limits = replace(speed.task.limits, cpu_seconds=0.1, cpu_seconds_after_timeout=0.1)
    suite = replace(suite, tasks=[replace(speed, task=replace(speed.task, limits=limits))])
    result = grade_task(suite, "speed", "def evaluate(game, state): return sum(range(10**6))")
    assert result.score == 0
    assert "share one time limit" in picture_text(result.finding.picture)


def test_one_task_asks_one_question(tmp_path):
    with pytest.raises(InputError, match="one of these groups"):
        edited_suite(tmp_path, NAME, "{ speed = 5 }", "{ speed = 5, linear = 1 }")
