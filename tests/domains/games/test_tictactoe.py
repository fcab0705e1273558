import pytest

from grader.contract.models import Model
from grader.core.case import Outcome, Run
from grader.domains.games.worlds import tictactoe as rules
from grader.figures.pictures import picture_html, picture_text
from grader.grading.verification import model_result
from reference import tictactoe
from tests.domains.games.games import edited_suite, grade_task, run_snippet, sample
from tests.support import RIGHT_SEARCH, suite_of

NAME = "tic-tac-toe"


def alphabeta_task(source):
    return grade_task(suite_of(NAME), "alphabeta", source)


def test_the_game_agrees_with_the_reference_on_every_board():
    for board in tictactoe.reachable():
        game, children = rules.Game(board), tictactoe.children(board)
        assert game.actions(game.start) == [rules.MOVES[square] for square in children]
        assert game.evaluate(game.start) == (0 if children else tictactoe.value(board))
        for square, child in children.items():
            assert rules.spaced(child) in repr(game.result(game.start, rules.MOVES[square]))


def test_a_solution_to_game_search_is_right_here_too():
    assert alphabeta_task(RIGHT_SEARCH).passed


@pytest.mark.parametrize("root_window", ["shared", "either"])
@pytest.mark.slow
def test_the_weakest_right_search_passes_in_any_order(root_window, tmp_path):
    suite = edited_suite(tmp_path, NAME, '= "shared"', f'= "{root_window}"')
    fresh = [("-alpha) if narrow", "-alpha) if narrow and state is not game.start")]
    for seed in range(3):
        for order in (
            f"random.Random({seed}).shuffle(moves)",
            f"moves.sort(key=lambda m: hash(m + '{seed}'))",
        ):
            changes = [
                ("random.shuffle(moves)", order),
                *(fresh if root_window == "either" else ()),
            ]
            task = grade_task(suite, "alphabeta", sample(NAME, "bashir", *changes))
            assert task.passed
    assert len(task.criteria["pruning"].families) == (3 if root_window == "shared" else 2)


def test_a_minimax_that_stops_at_the_first_win_earns_no_pruning_points():
    stop = "        if best == (1 if maximising else -1):\n            break\n        if prune"
    source = RIGHT_SEARCH.replace("        if prune", stop)
    assert alphabeta_task(source).passed
    task = alphabeta_task(source.replace("math.inf, True", "math.inf, False"))
    assert (task.score, task.criteria["pruning"].score) == (36, 0)
    assert task.diagnosis == "stops-only-at-wins"


def test_iterative_deepening_with_sorted_moves_keeps_its_pruning_points():
    source = RIGHT_SEARCH.replace("alpha >= beta", "alpha > beta").replace(
        "in game.actions(state):",
        "in sorted(game.actions(state), reverse=maximising,"
        " key=lambda m: game.evaluate(game.result(state, m))):",
    )
    source += """
def alphabeta(game, state):
    for depth in range(1, len(game.actions(state)) + 1):
        answer = alphabeta_cutoff(game, state, depth)
    return answer
"""
    assert alphabeta_task(source).passed


def test_a_cached_minimax_earns_no_pruning_points(tmp_path):
    source = sample(NAME, "dmitri")
    task = alphabeta_task(source)
    assert {name: each.score for name, each in task.criteria.items()} == {
        "value": 18,
        "move": 18,
        "pruning": 0,
    }
    assert task.pruned_nodes.student == 0 < task.pruned_nodes.reference
    assert run_snippet(tmp_path, NAME, source, task.finding.snippet).startswith("AssertionError")
    assert run_snippet(tmp_path, NAME, RIGHT_SEARCH, task.finding.snippet) == ""


def test_the_example_shows_the_kind_of_cut_that_is_missing():
    for student, kind in (("efua", "cuts at MAX's turn"), ("greta", "cuts just below the root")):
        task = alphabeta_task(sample(NAME, student))
        assert [name for name, ok in task.criteria["pruning"].families.items() if not ok] == [kind]
        assert task.counterexample["looking_for"] == kind


def test_comparing_with_the_neighbour_is_caught_wherever_it_is_done():
    part = suite_of(NAME).tasks[0]
    models = [m for m in part.diagnostics.wrong_models if m.name == "compare-with-previous"]
    assert models
    for model in models:
        assert any(part.judge.assess(case, model.run(case)).failed for case in part.cases)


def test_guessing_earns_nothing():
    def guess(case):
        tree = case.expected.tree
        return Run(Outcome.RETURNED, [0, tree.shape.written[next(iter(tree.moves[0]))]])

    assert model_result(suite_of(NAME).tasks[1], Model("guess", guess)).score == 0


def test_a_wrong_move_is_shown_on_a_board_beside_its_tree(tmp_path):
    source = sample(NAME, "farid")
    task = alphabeta_task(source)
    board, picture = task.counterexample["board"].replace(" ", ""), task.finding.picture
    root = picture.data["nodes"][0]
    moves = [node["move"] for node in picture.data["nodes"] if node["label"] in root["children"]]
    assert moves == [rules.MOVES[square] for square in tictactoe.children(board)]
    assert int(root["value"]) == tictactoe.value(board)
    assert picture_html(picture).count('role="img"') == 3 and "to move" in picture_text(picture)
    assert run_snippet(tmp_path, NAME, source, task.finding.snippet) == "AssertionError"
    assert run_snippet(tmp_path, NAME, RIGHT_SEARCH, task.finding.snippet) == ""
