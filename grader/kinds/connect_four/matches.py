"""The verdict on matches. The child reports only a game's moves, and the grader plays it again:
the opening and the opponent's moves must be the ones that the seed gives, and the rest legal."""

from __future__ import annotations

from typing import Any

from grader.kinds.connect_four.game import State
from grader.kinds.connect_four.judge import GAME, Bar, ShareJudge, board, contest_mark, unanswered
from grader.kinds.connect_four.match import play
from grader.kinds.judge import Mark, Replay, Verdict
from grader.results import Finding, Picture
from grader.suite import Case, Outcome, Run

BARS = {"random": Bar(0.25, 0.5), "greedy": Bar(0.25, 0.5), "linear": Bar(0.25, 0.4)}
_DISCS = {"MAX": "X", "MIN": "O"}


class _Forged(Exception):
    pass


def replayed(case: Case, claimed: Any) -> list[int] | None:
    """The claimed moves, if they are a game that could have been played."""
    if type(claimed) is not list or not all(type(move) is int for move in claimed):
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


class MatchJudge(ShareJudge):
    bars = BARS

    def verdict(self, case: Case, run: Run) -> Verdict:
        if run.outcome is not Outcome.RETURNED:
            mark = unanswered(run)
        elif moves := replayed(case, run.answer):
            mark = contest_mark(_lead(case, moves))
        else:
            mark = Mark(False, "forged")
        return Verdict({case.visible["opponent"]: mark})

    def describe(self, case: Case) -> dict[str, Any]:
        return dict(case.visible)

    def finding(self, case: Case, run: Run, criterion: str) -> Finding:
        moves = replayed(case, run.answer)
        if moves is None:
            return Finding(
                f"A game against the {criterion} player did not follow the rules when the grader "
                "played it again, so that match earns nothing.",
                ("An evaluation must not change the game or the players.",),
            )
        ending = "lost" if _lead(case, moves) else "drew"
        return Finding(
            f"`{self.task.function}` won too few games against the {criterion} player. "
            f"Playing {_DISCS[case.visible['side']]}, it {ending} this one in {len(moves)} moves.",
            (
                f"The columns played were `{''.join(map(str, moves))}`.",
                f"Nobody wins every game. Full marks need {BARS[criterion].full:.0%} of this "
                "match, with a draw as half a win.",
            ),
        )

    def picture(self, case: Case, run: Run) -> Picture | None:
        moves = replayed(case, run.answer)
        if moves is None:
            return None
        winner = GAME.winner(GAME.after(moves))
        you, opponent = _DISCS[case.visible["side"]], case.visible["opponent"]
        data = {
            "caption": f"You played {you} against the {opponent} player",
            "boards": [board(moves, f"{winner} won" if winner else "A draw")],
            "replay": True,
        }
        return Picture("connect_four", data)

    def snippet(self, replay: Replay) -> str:
        lines = self.preamble("from match import play, searcher")
        for case in (*replay.earlier, replay.case):
            match = '"{side}", "{opponent}", seed={seed}'.format_map(case.visible)
            lines.append(f"moves = play(game, searcher({self.task.function}), {match})")
        lines += ["print(moves)", 'print(*game.after(moves), sep="\\n")']
        you = _DISCS[replay.case.visible["side"]]
        return "\n".join([*lines, f'assert game.winner(game.after(moves)) == "{you}"'])
