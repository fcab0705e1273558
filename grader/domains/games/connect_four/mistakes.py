"""The named mistakes in an evaluation function."""

from __future__ import annotations

from collections.abc import Sequence

from grader.contract.judge import AnyAssessment, Mistake
from grader.core.scoring import share
from grader.domains.games.connect_four.judge import CHANCES, RankingAssessment, ValuesAssessment
from grader.domains.games.worlds.connect_four import WIN

Runs = Sequence[AnyAssessment]

_SOUND_SHARE = CHANCES.full


def _estimates_finished_games(runs: Runs) -> bool:
    wins = {
        (each.case.expected.utility, each.values[0])
        for each in runs
        if isinstance(each, ValuesAssessment) and each.case.expected.utility and each.values
    }
    # A function that knows a win, but on another scale, gives each side's wins one value.
    return len(wins) > 2 and all(abs(value) < WIN / 2 for _, value in wins)


def _rankings(runs: Runs) -> list[RankingAssessment]:
    """Empty unless every run gave numbers for a pair of positions."""
    rankings = [each for each in runs if isinstance(each, RankingAssessment)]
    return rankings if all(each.values for each in rankings) else []


def _share_right(runs: Runs, mover: str) -> float:
    return share([each.verdict.marks["chances"] for each in _rankings(runs) if each.mover == mover])


def _is_backwards(runs: Runs, mover: str) -> bool:
    return bool(_rankings(runs)) and _share_right(runs, mover) < 1 - _SOUND_SHARE


def _is_constant(runs: Runs) -> bool:
    return len({value for each in _rankings(runs) for value in each.values}) == 1


def _is_always_backwards(runs: Runs) -> bool:
    return _is_backwards(runs, "O") and _is_backwards(runs, "X")


def _is_backwards_at_os_turn(runs: Runs) -> bool:
    return _is_backwards(runs, "O") and _share_right(runs, "X") > _SOUND_SHARE


def _varies(runs: Runs) -> bool:
    """Each case asks about its first position again."""
    return any(each.values[0] != each.values[2] for each in _rankings(runs))


MISTAKES = (
    Mistake(
        "ignores-finished-games",
        "A finished game is only estimated",
        "A game that is over gets a score like any other, though its payoff is known.",
        "What should your function find out before it starts counting?",
        is_shown_by=_estimates_finished_games,
    ),
    Mistake(
        "constant-evaluation",
        "Every position looks the same",
        "Your function gives unfinished games one value, so the search has nothing to choose by.",
        "What can you count on the board that makes a win more likely?",
        is_shown_by=_is_constant,
    ),
    Mistake(
        "sign-flipped",
        "The values are O's, not X's",
        "Your function rates a position higher the better it is for O.",
        "A value is always MAX's payoff. Whose discs do you add, and whose do you subtract?",
        is_shown_by=_is_always_backwards,
    ),
    Mistake(
        "movers-point-of-view",
        "The sign depends on whose turn it is",
        "Your values are X's when X is to move, and O's when O is.",
        "The search already takes the smallest value at O's turn. Whose view does it expect?",
        is_shown_by=_is_backwards_at_os_turn,
    ),
    Mistake(
        "random-evaluation",
        "The value is down to chance",
        "Your function gives one position different values, and they do not follow who is winning.",
        "What can you count on the board that makes a win more likely?",
        is_shown_by=_varies,
    ),
)
