import pytest

from grader.core.case import Outcome, Run
from grader.domains.games.connect_four.judge import GAME, turning_point
from grader.domains.games.worlds.match import play, random_player
from grader.figures.pictures import picture_html, picture_text
from tests.support import suite_of


@pytest.mark.parametrize(
    ("moves", "move", "said"),
    [
        # X's two in the bottom row become three that are open at both ends.
        ("2233415", 4, "column 3, X could force a win within two turns, starting in column 1. "),
        ("2233415", 4, "Column 1 or 4 would have prevented that."),
        ("0101010", 6, "starting in column 0. Column 0 would have prevented that."),
        ("01010161", 7, "after X played column 6, O could"),
        ("42364036444026643330002036211", 22, "starting in column 1. No other column was safe."),
    ],
)
def test_the_move_that_lost(moves, move, said):
    turn = turning_point(list(map(int, moves)))
    assert turn.move == move and said in turn.sentence


def test_a_lost_game_is_marked_where_its_words_say_and_counts_towards_the_share():
    part = suite_of("connect-four", None).tasks[-1]
    seen = set()
    for case in [case for case in part.cases if case.visible["opponent"] == "greedy"]:
        moves = play(GAME, random_player, **case.visible)
        run = Run(Outcome.RETURNED, moves)
        lost = GAME.winner(GAME.after(moves)) == {"MAX": "O", "MIN": "X"}[case.visible["side"]]
        seen.add(lost)
        assert part.judge.assess(case, run).verdict.metrics == {
            "greedy_half_points": (0 if lost else 2, 2)
        }
        picture = part.judge.assess(case, run).picture()
        assert picture_html(picture).count('class="dashed') == 2 * lost
        if lost:
            turn = turning_point(moves)
            assert turn.sentence in part.judge.assess(case, run).finding("greedy").evidence
            assert picture_text(picture).count(f"{turn.move}!") == 2
    assert seen == {True, False}
