"""What every kind that plays matches has: their cases, and their rules for the handout."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from grader.core.case import Case
from grader.core.dice import Dice
from grader.core.text import percent, plural
from grader.domains.agents.judge import case_of
from grader.domains.agents.match import MOST_CREDIT, MOST_FORFEITS
from grader.domains.agents.referee import SIDES, Fixture, Opponent, Rules, new_game_seed
from grader.domains.agents.statistics import ERROR, MARGIN, MOST_GAMES

PUBLIC_GAMES = 20
_CREDIT = f"A lower share earns {percent(MOST_CREDIT)} of the points × (yours ÷ the one needed)²."


def match_cases(
    rules: Rules, opponents: Iterable[Opponent], dice: Dice, games: int = MOST_GAMES
) -> list[Case]:
    cases = []
    for opponent in opponents:
        own_dice = dice.split(opponent.name)
        for _ in range(games // 2):
            seed = new_game_seed(own_dice)
            cases += [case_of(Fixture(rules, opponent, side, seed)) for side in SIDES]
    return cases


def match_rules(rules: Rules, credit: str = _CREDIT) -> Iterator[str]:
    opening = f"begins with {plural(rules.opening_plies, 'random move')}, and "
    yield (
        f"Games come in pairs. Each pair {opening if rules.opening_plies else ''}has you play MAX "
        "in one game and MIN in the other. Your *share* of a match counts a draw as half a win."
    )
    yield (
        "A match goes on until it is clear whether your share reaches the one that is needed, for "
        f"at most {MOST_GAMES} games. If in the long run you are {round(100 * MARGIN)} points "
        f"above it or below it, the verdict is right {percent(1 - ERROR)} of the time. {credit}"
    )
    yield (
        "An illegal move, an exception or a broken limit loses that game. If your first "
        f"{MOST_FORFEITS} games all end so, the match is over."
    )
    yield "Your file is imported afresh for each game."


def about_the_self_check(hidden: Sequence[str]) -> str:
    left_out = f" It leaves out {', '.join(f'`{name}`' for name in hidden)}." if hidden else ""
    return (
        f"The self-check plays up to {PUBLIC_GAMES} games against each opponent, which may be too "
        f"few to be sure. Grading plays other games.{left_out}"
    )
