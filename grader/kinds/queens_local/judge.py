"""The verdict on a local search: it may give up now and then, but never returns a bad board."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from grader.kinds.judge import PASS, Replay, Verdict
from grader.kinds.queens.judge import QueensJudge
from grader.kinds.queens_local.driver import seed_of
from grader.results import Finding, Picture
from grader.suite import Case, Outcome, Run

# Smaller boards serve only as examples. Honest local search often gets stuck on them.
SMALLEST_GRADED = 100
GIVE_UPS_PER_SIZE = 1
_LARGEST_DRAWN = 30


class LocalSearchJudge(QueensJudge):
    driver = ("grader.kinds.queens_local.driver",)

    def verdict(self, case: Case, run: Run) -> Verdict:
        stuck = self._fault(case, run) in ("missed", Outcome.TIMEOUT.value)
        return (
            Verdict({})
            if stuck and case.visible[0] < SMALLEST_GRADED
            else super().verdict(case, run)
        )

    def verdicts(self, cases: Sequence[Case], runs: Sequence[Run]) -> list[Verdict]:
        verdicts = super().verdicts(cases, runs)
        gave_up = [verdict.marks["board"].reason == "missed" for verdict in verdicts]
        per_size = Counter(case.family for case, did in zip(cases, gave_up, strict=True) if did)
        return [
            Verdict({"board": PASS}) if did and per_size[case.family] <= GIVE_UPS_PER_SIZE else own
            for case, did, own in zip(cases, gave_up, verdicts, strict=True)
        ]

    def finding(self, case: Case, run: Run, criterion: str) -> Finding:
        if self._fault(case, run) != "missed":
            return super().finding(case, run, criterion)
        problem = f"`{self._call(case)}` gave up, though this board has a solution."
        return Finding(problem, ("Giving up on one board of each size is allowed, but no more.",))

    def picture(self, case: Case, run: Run) -> Picture | None:
        return super().picture(case, run) if case.visible[0] <= _LARGEST_DRAWN else None

    def snippet(self, replay: Replay) -> str:
        imports, _, calls = super().snippet(replace(replay, earlier=())).partition("\n\n")
        earlier = "".join(f"{self._call(case)}\n" for case in replay.earlier)
        seeding = f"random.seed({seed_of(*replay.case.visible)})"
        return f"import random\n\n{imports}\n\n{earlier}{seeding}  # this board's seed\n{calls}"
