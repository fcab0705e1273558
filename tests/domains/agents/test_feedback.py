"""The move that threw a game away, and the replay."""

from functools import cache

import pytest

from grader.assignment.building import build_suite
from grader.core.results import Student
from grader.domains.agents.pictures import replay_of
from grader.domains.agents.referee import Record
from grader.domains.agents.turning_point import turning_point
from grader.domains.games.authoring.connect_four_matches import RULES as CONNECT_FOUR
from grader.figures.model import Figure
from grader.figures.pictures import picture_html, picture_images, picture_text, read_figure
from grader.pages.page import render_page
from tests.domains.agents.course import RULES, WORST, course, graded
from tests.support import run_snippet

# Whoever cannot move at the seventh ply draws, so that a win can be thrown away too.
WITH_DRAWS = RULES.replace("return 1 if", 'return 0 if bin(state[0]).count("1") == 12 else 1 if')


@pytest.mark.parametrize("rules", [RULES, WITH_DRAWS], ids=["no draws", "draws"])
def test_what_is_said_of_a_move_agrees_with_a_solver(rules, tmp_path):
    cases = build_suite(course(tmp_path, {"rules.py": rules}), "test").tasks[0].cases
    game, proven = cases[0].oracle.rules.load()[0], 0

    @cache
    def value(state):
        if game.is_terminal(state):
            return (game.utility(state) + 1) / 2
        best = max if state[1] == "MAX" else min
        return best(value(game.result(state, move)) for move in game.actions(state))

    for fixture in [case.oracle for case in cases[:60]]:
        record, side = fixture.played_by(fixture.opponent).answer, fixture.side
        if record.winner == side or not (turn := turning_point(fixture.rules, record, side)):
            continue
        state = game.start
        for name in record.moves[: turn.ply]:
            state = game.result(state, eval(name))
        scores = {repr(move): value(game.result(state, move)) for move in game.actions(state)}
        scores = {name: each if side == "MAX" else 1 - each for name, each in scores.items()}
        assert state[1] == side and record.moves[turn.ply] in turn.losing
        assert all(scores[name] <= record.score_of(side) for name in turn.losing)
        assert not turn.saving or scores[turn.saving] > record.score_of(side)
        proven += bool(turn.saving)
    assert proven >= 15


@pytest.mark.parametrize(
    ("moves", "loser", "ply", "safe"),
    [
        # X's two in the bottom row become three that are open at both ends.
        ("2233415", "MIN", 3, {"1", "4"}),
        ("0101010", "MIN", 5, {"0"}),
    ],
)
def test_in_a_large_game_a_move_that_allows_a_forced_win_is_marked(moves, loser, ply, safe):
    turn = turning_point(CONNECT_FOUR, Record(tuple(moves), "MAX"), loser)
    assert (turn.ply, turn.saving) == (ply, "") and set("0123456") - set(turn.losing) == safe


@pytest.fixture(scope="module")
def lost(tmp_path_factory):
    assignment = course(tmp_path_factory.mktemp("course"))
    return assignment, graded(assignment, WORST)


def test_the_snippet_fails_on_the_losing_move_and_passes_on_a_better_one(lost, tmp_path):
    assignment, result = lost
    finding = result.tasks[0].finding
    better = finding.evidence[0].split("`")[3]
    sources = {"a": WORST, "b": f"def choose(game, state): return {better}"}
    ran = [
        run_snippet(finding.snippet, assignment, {"player.py": source}, tmp_path / name)
        for name, source in sources.items()
    ]
    assert "AssertionError" in ran[0].stderr and ran[1].stderr == ""


def test_a_terminal_and_an_image_show_the_marked_position(lost):
    picture = lost[1].tasks[0].finding.picture
    (replay,) = read_figure(picture).parts
    assert picture_text(picture).count("#") == 2 * replay.opens_at
    assert f"Move {replay.opens_at}. You played" in picture_text(picture)
    assert len(picture_images(picture).drawings) == 1


def test_a_game_that_draws_no_board_shows_its_states_as_text(tmp_path):
    rules = RULES.partition("    def draw")[0]
    fixture = build_suite(course(tmp_path, {"rules.py": rules}), "test").tasks[0].cases[0].oracle
    replay = replay_of(fixture.rules, Record(("(0, 4)",), ""), {"MAX": "<i>", "MIN": ""}, "<b>x")
    html = picture_html(Figure("", [replay]).as_picture())
    assert replay.board_after(1) == [["(17, 'MIN')"]] and "&lt;b&gt;x" in html


def test_the_replay_steps_by_button_and_key(lost, visit):
    assignment, result = lost
    (replay,) = read_figure(result.tasks[0].finding.picture).parts
    page = visit(render_page(assignment.about, Student("s"), result))

    def shown():
        return page.inner_text(".board tbody").count("#") // 2

    assert shown() == replay.opens_at and page.locator(".board .wrong").count() == 2
    page.click("text=Start")
    assert shown() == 0
    page.click("text=Next →")
    page.keyboard.press("ArrowRight")
    assert shown() == 2 and "Move 2 of" in page.inner_text(".replay .now")
    page.keyboard.press("ArrowLeft")
    assert shown() == 1
    page.keyboard.press("End")
    assert shown() == len(replay.plies) and "Your opponent won" in page.inner_text(".replay .now")
    page.click("text=The mistake")
    assert shown() == replay.opens_at
