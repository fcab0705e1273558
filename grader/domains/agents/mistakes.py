"""The named mistakes of an agent. Each is plain from the one game that it forfeited."""

from __future__ import annotations

from collections.abc import Sequence

from grader.contract.judge import Mistake
from grader.domains.agents.judge import GameAssessment
from grader.sandbox.watch import Stop

Games = Sequence[GameAssessment]


def _returns_none(games: Games) -> bool:
    return any(each.illegal and each.illegal.text == "None" for each in games)


def _returns_more(games: Games) -> bool:
    return any(each.illegal and each.illegal.holds_a_move for each in games)


def _overruns(games: Games) -> bool:
    return any(
        each.record and each.record.began and each.run.error_text == Stop.CPU.value
        for each in games
    )


MISTAKES = (
    Mistake(
        "returns-no-move",
        "No move is chosen",
        "Your agent returned `None` where it had a move to make.",
        "What does it return when every move loses, or when time runs out before a search ends?",
        is_shown_by=_returns_none,
    ),
    Mistake(
        "returns-more-than-a-move",
        "The move comes with something else",
        "What your agent returned has a legal move inside it.",
        "Does your search return a value as well? The referee wants only the move.",
        is_shown_by=_returns_more,
    ),
    Mistake(
        "overruns-the-clock",
        "A move takes too long",
        "Your agent was still thinking when its time for the move had gone.",
        "Does it look at the clock inside its search, or only between searches? A fixed depth "
        "must be quick enough where there are most moves.",
        is_shown_by=_overruns,
    ),
)
