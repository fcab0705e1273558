"""Two students' agents play a pair of games, each agent in a sandbox of its own."""

from __future__ import annotations

from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from grader.core.case import Run
from grader.core.errors import GraderFault
from grader.core.program import Program
from grader.core.tasks import Task
from grader.core.text import as_code
from grader.domains.agents.referee import SIDES, Illegal, Record, Rules, Sandboxed, other
from grader.sandbox import scratch
from grader.sandbox.launcher import Needs, discard_server, server_for, sharing_a_core
from grader.sandbox.session import Session, uninterrupted


class PlayedGame(NamedTuple):
    """`winner` is a side, or "" for a draw. `forfeit` says what the loser's code did, if so."""

    moves: tuple[str, ...]
    winner: str
    forfeit: str = ""


class Failure(NamedTuple):
    """The games could not be played, through no fault of either student's."""

    reason: str


# The first agent plays MAX in the first game, and MIN in the second.
Pair = tuple[PlayedGame, PlayedGame]


@dataclass(frozen=True)
class PairJob:
    sandbox: Needs
    task: Task[Any]
    rules: Rules
    programs: tuple[Program, Program]
    seed: int

    def needs(self) -> Needs:
        return self.sandbox

    def failure(self, reason: str) -> Pair | Failure:
        return Failure(reason)

    def run(self) -> Pair | Failure:
        """A fault of the grader's gets a second try."""
        for _ in range(2):
            try:
                return self._play()
            except Exception as error:
                discard_server()
                reason = str(error) if isinstance(error, GraderFault) else repr(error)
        return Failure(reason)

    def _play(self) -> Pair:
        with ExitStack() as stack:
            sessions = []
            for seat, program in enumerate(self.programs):
                server = server_for(self.sandbox, seat)
                stack.enter_context(sharing_a_core(server))
                sessions.append(stack.enter_context(Session(server, program)))
                sessions[-1].load(self.task)
            first, second = (self._game(sessions, side) for side in SIDES)
        if any(session.disk_was_full for session in sessions):
            raise GraderFault(scratch.FULL)
        return first, second

    def _game(self, sessions: list[Session], first_side: str) -> PlayedGame:
        players = {first_side: Sandboxed(sessions[0]), other(first_side): Sandboxed(sessions[1])}
        record: Record = uninterrupted(partial(self.rules.play, players, self.seed))
        forfeit = _described(record.forfeit) if record.forfeit else ""
        return PlayedGame(record.moves, record.winner, forfeit)


def _described(run: Run) -> str:
    if isinstance(run.answer, Illegal):
        return f"returned `{run.answer.text}`, which is not a legal move"
    what = run.error_text if run.died else f"raised `{as_code(run.error_line, 200)}`"
    if not run.frames:
        return what
    file, line, _ = run.frames[-1]
    return f"{what}, at line {line} of `{as_code(file, 80)}`"
