"""Going from student to student: through the class, the flagged, one flag, or one question."""

from __future__ import annotations

import time
from dataclasses import dataclass
from itertools import islice

from flask import abort, current_app, request

from grader.desk.index import EVERYONE, FLAGGED, GROUP, UNMARKED, UPLOADED
from grader.desk.visit import Visit

_CLAIM_SECONDS, _MOST_PASSED_OVER = 300, 50


class Claims:
    """Whom each marker has open, so that two who mark one question get different students."""

    def __init__(self) -> None:
        self._open: dict[str, tuple[str, str, float]] = {}

    def take(self, who: str, question: str, student_id: str) -> None:
        self._open[who] = question, student_id, time.monotonic()

    def of_others(self, who: str, question: str) -> dict[str, str]:
        return {
            student_id: other
            for other, (theirs, student_id, since) in list(self._open.items())
            if other != who and theirs == question and time.monotonic() - since < _CLAIM_SECONDS
        }


@dataclass(frozen=True)
class Walk:
    """`flag` is a group's key, or "any"."""

    visit: Visit
    question: str = ""
    flag: str = ""

    @staticmethod
    def requested(visit: Visit) -> Walk:
        walk = Walk(visit, request.args.get("question", ""), request.args.get("flag", ""))
        return abort(404) if walk.question and walk.question not in visit.about.manual else walk

    @property
    def claims(self) -> Claims:
        claims: Claims = current_app.extensions["claims"]
        return claims

    @property
    def arguments(self) -> dict[str, str | None]:
        return {"question": self.question or None, "flag": self.flag or None}

    @property
    def members(self) -> set[str]:
        flagged = FLAGGED if self.flag == "any" else GROUP + self.flag
        return self.visit.index.members(
            UPLOADED if self.question else flagged if self.flag else EVERYONE
        )

    @property
    def unmarked(self) -> set[str]:
        return self.visit.index.members(UNMARKED + self.question)

    def beside(self, student_id: str | None, step: int) -> str | None:
        return next(self.visit.order.beyond(student_id, self.members, step), None)

    def next_to_do(self, student_id: str | None) -> str | None:
        """For a question, the next who is unmarked, and whom nobody else has open if possible."""
        if not self.question:
            return self.beside(student_id, 1)
        taken = self.claims.of_others(self.visit.who, self.question)
        ahead = self.visit.order.beyond(student_id, self.unmarked)
        near = list(islice(ahead, min(len(taken), _MOST_PASSED_OVER) + 1))
        return min(near, key=taken.__contains__, default=None)
