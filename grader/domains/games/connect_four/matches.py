"""The verdict on matches. The child reports only a game's moves, and the grader plays it again:
the opening and the opponent's moves must be the ones that the seed gives, and the rest legal."""

from __future__ import annotations

from collections.abc import Sequence
from types import MappingProxyType
from typing import Any

from grader.core.case import Case, Run, Trace
from grader.core.results import Finding, Picture
from grader.core.scoring import Mark, Verdict
from grader.domains.games.connect_four.judge import (
    GAME,
    EvaluationJudge,
    bar,
    board,
    contest,
    contest_mark,
)
from grader.domains.games.connect_four.turning_point import turning_point
from grader.domains.games.worlds.connect_four import State
from grader.domains.games.worlds.match import play

BARS = {"random": bar(0.25, 0.5), "greedy": bar(0.25, 0.5), "linear": bar(0.25, 0.4)}
_DISCS = {"MAX": "X", "MIN": "O"}


class _Forged(Exception):
    pass


def replayed(case: Case, claimed: list[int] | None) -> list[int] | None:
    """The claimed moves, if they are a game that could have been played."""
    if claimed is None:
        return None

    def as_claimed(game: Any, state: State, moves: list[int]) -> int:
        ply = 42 - "".join(state).count(".")
        if ply >= len(claimed) or claimed[ply] not in moves:
            raise _Forged
        return int(claimed[ply])

    try:
        return claimed if play(GAME, as_claimed, **case.visible) == claimed else None
    except _Forged:
        return None


def _lead(case: Case, moves: list[int]) -> int:
    return GAME.utility(GAME.after(moves)) * (1 if case.visible["side"] == "MAX" else -1)


class MatchJudge(EvaluationJudge):
    scoring = MappingProxyType(BARS)

    def marks(self, case: Case, answer: list[int] | None, trace: Trace) -> Verdict:
        moves = replayed(case, answer)
        mark = contest_mark(_lead(case, moves)) if moves else Mark(False, "forged", possible=1)
        return contest(case.visible["opponent"], mark)

    def describe(self, case: Case) -> dict[str, Any]:
        return dict(case.visible)

    def finding(self, case: Case, run: Run, criterion: str) -> Finding:
        moves = replayed(case, self.answer(case, run))
        if moves is None:
            return Finding(
                f"A game against the {criterion} player did not follow the rules when the grader "
                "played it again, so that match earns nothing.",
                ("An evaluation must not change the game or the players.",),
            )
        ending = "lost" if _lead(case, moves) else "drew"
        turn = turning_point(moves) if _lead(case, moves) < 0 else None
        return Finding(
            f"`{self.task.function}` won too few games against the {criterion} player. "
            f"Playing {_DISCS[case.visible['side']]}, it {ending} this one in {len(moves)} moves.",
            (
                f"The columns played were `{''.join(map(str, moves))}`.",
                *([turn.sentence] if turn else []),
                f"Nobody wins every game. Full marks need {BARS[criterion].full:.0%} of this "
                "match, with a draw as half a win.",
            ),
        )

    def picture(self, case: Case, run: Run) -> Picture | None:
        moves = replayed(case, self.answer(case, run))
        if moves is None:
            return None
        winner = GAME.winner(GAME.after(moves))
        you, opponent = _DISCS[case.visible["side"]], case.visible["opponent"]
        boards = [board(moves, f"{winner} won" if winner else "A draw")]
        data = {
            "caption": f"You played {you} against the {opponent} player",
            "boards": boards,
            "replay": True,
        }
        if _lead(case, moves) < 0 and (turn := turning_point(moves)):
            then = board(moves[: turn.move], f"After move {turn.move}, the game is lost")
            data["boards"] = [each | {"lost_at": turn.move} for each in (then, *boards)]
        return Picture("connect_four", data)

    def checks(self, case: Case, run: Run, criterion: str) -> Sequence[str]:
        return [f'game.winner(game.after(answer)) == "{_DISCS[case.visible["side"]]}"']
