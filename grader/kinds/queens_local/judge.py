"""The verdict on a local search: it may give up now and then, but never returns a bad board."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

from grader.kinds.judge import PASS, Replay, Verdict
from grader.kinds.queens.judge import QueensJudge
from grader.kinds.queens.lessons import LESSONS
from grader.kinds.queens_local.driver import seed_of
from grader.results import Finding, Lesson, Picture
from grader.suite import Case, Outcome, Run

# Smaller boards serve only as examples. Honest local search often gets stuck on them.
SMALLEST_GRADED = 100
GIVE_UPS_PER_SIZE = 1
_LARGEST_DRAWN = 30


class LocalSearchJudge(QueensJudge):
    driver = ("grader.kinds.queens_local.driver",)
    lessons = LESSONS | {
        "local-optimum-as-solution": Lesson(
            "A stuck search returns its board anyway",
            "Your boards have only a few attacks left, as if the search stopped improving, or ran "
            "out of steps, and reported success.",
            "No better neighbour is not the same as no conflicts. What should happen then?",
        )
    }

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

    def recognise(self, cases: Sequence[Case], runs: Sequence[Run]) -> str | None:
        """Chance makes every search's boards its own, so only their faults can be compared."""
        faults = [self._fault(case, run) for case, run in zip(cases, runs, strict=True)]
        if set(faults) <= {"", "missed", "fixed"}:
            return "ignores-fixed-queens" if faults.count("fixed") > faults.count("") else None
        if not set(faults) <= {"", "missed", "attack"}:
            return None
        boards = [self._queens(case, run) for case, run in zip(cases, runs, strict=True)]
        slopes = Counter(
            (other_column - column) // (other_row - row)
            for queens in boards
            for (row, column), (other_row, other_column) in combinations(queens, 2)
            if other_row != row and abs(other_column - column) in (0, other_row - row)
        )
        if slopes.total() * 4 < sum(map(len, boards)):
            return "local-optimum-as-solution" if len(slopes) > 1 else None
        only = {0: "no-column-check", 1: "one-diagonal-only", -1: "one-diagonal-only"}
        return only[next(iter(slopes))] if len(slopes) == 1 else None
