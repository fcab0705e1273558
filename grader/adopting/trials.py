"""Trying guesses on a solution in the sandbox, and making each that fits as strict as it can be."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from grader.adopting.demo import DemoConvention
from grader.assignment.settings import LimitSettings
from grader.assignment.tasks import TaskReader, kind_class
from grader.contract.guessing import BUNDLED, LAST_RESORT, Entry, Guess, Keys, Stricter
from grader.contract.judge import AnyAssessment, Assessment, Judge
from grader.contract.kind import Folder, Kind
from grader.contract.scoring import settled_verdicts
from grader.contract.suite import needs_of_judges
from grader.core.case import Case, Outcome, Run
from grader.core.dice import Dice
from grader.core.errors import InputError
from grader.core.program import Program
from grader.core.tasks import Call, Limits, Settings, Task
from grader.diagnosis.errors import unfinished
from grader.grading.verification import MARGIN
from grader.sandbox.launcher import Server
from grader.sandbox.session import Session

# A wrong guess often hangs, so a first try has this share of the task's time.
_QUICK_SHARE = 0.15
# A guess is given up if none of this many cases gets an answer.
_FIRST_CASES = 2
# Whether a call raises or hangs does not depend on these keys.
_OF_THE_ANSWER = ("returns", "answer", "points", "with_start", "start_is_goal")
_DEMO_SECONDS = 3


class Score(NamedTuple):
    """`share` of the cases passed. `failure` is the smallest that did not, with its criterion."""

    share: float
    failure: tuple[AnyAssessment, str] | None = None
    has_answered: bool = False

    @property
    def is_full(self) -> bool:
        return self.share == 1


def _reason(assessment: AnyAssessment, criterion: str) -> str:
    run = assessment.run
    finding = assessment.finding(criterion) if run.returned else unfinished(assessment)
    problem = finding.problem.rstrip(".") + (f" ({run.error_line})" if run.error_type else "")
    return problem[0].lower() + problem[1:]


@dataclass(eq=False)
class Fit:
    """A guess, with the stricter keys that the solution has earned and those that it has not."""

    entry: Entry
    file: str
    guess: Guess
    earned: list[Stricter] = field(default_factory=list)
    left_out: list[tuple[Stricter, str]] = field(default_factory=list)

    @property
    def function(self) -> str:
        """The task's, or "" for a script."""
        return str(self.guess.keys.get("function", self.entry.function))

    def table(self, *more: Keys) -> dict[str, Any]:
        name = self.function.rpartition(".")[2] or self.file.removesuffix(".py")
        table: dict[str, Any] = {"name": name, "kind": "", "file": self.file}
        table["function"] = self.function or None
        for keys in (self.guess.keys, *(each.keys for each in self.earned), *more):
            points = {**table.get("points", {}), **keys.get("points", {})}
            table |= {**keys, "points": {name: each for name, each in points.items() if each}}
        if table["function"] == table["name"]:
            del table["function"]
        return {key: value for key, value in table.items() if value is not None}

    def overlaps(self, other: Fit) -> bool:
        """Whether one is the other, or its helper in a task of the same kind."""
        if self.function == other.function or not (self.function and other.function):
            return True
        kinds = {
            (f.guess.keys["kind"].partition("_")[0], f.guess.keys.get("role"))
            for f in (self, other)
        }
        is_a_helper = self.entry.function in other.entry.related or self.guess.rank == LAST_RESORT
        return is_a_helper and len(kinds) == 1 and self.guess.rank != BUNDLED


class Trials:
    """`files` are the solution's and those that support it. `nearest` is the best of the guesses
    that did not fit."""

    def __init__(self, files: Mapping[str, bytes], packages: Sequence[str], seed: str) -> None:
        self._program = Program(files, {name: name for name in files})
        self._packages, self._dice = packages, Dice(seed)
        self._cases: dict[str, list[Case]] = {}
        self.nearest: tuple[Score, Fit] | None = None

    def demo(self, file: str, variables: Sequence[str]) -> Any:
        """What `DemoConvention` saw, or None if the demo did not end."""
        limits = Limits(_DEMO_SECONDS, _DEMO_SECONDS)
        task = Task("demo", file, "demo", {}, Settings(), limits, call=Call(script=True))
        judge = Judge(DemoConvention(task), Assessment)  # type: ignore[type-abstract]
        with self._session([judge]) as session:
            is_loaded = session.load(task).attempted
            return session.run([Case("demo", list(variables))])[0].answer if is_loaded else None

    def fits(self, candidates: Sequence[Fit]) -> list[Fit]:
        """For each function, the first that fits. The candidates are all of one file."""
        tables = [each.table(each.guess.quick) for each in candidates]
        kinds = {
            at: kind for at, each in enumerate(tables) if (kind := self._kind(each, f"try{at}"))
        }
        found: list[Fit] = []
        hopeless: set[str] = set()
        if not kinds:
            return found
        with self._session([kind.judge() for kind in kinds.values()]) as session:
            for at, kind in kinds.items():
                fit, table = candidates[at], tables[at]
                call = repr({key: table[key] for key in table if key not in _OF_THE_ANSWER})
                if call in hopeless or any(map(fit.overlaps, found)):
                    continue
                score = self._score(session, kind, _QUICK_SHARE)
                if (
                    not score.has_answered
                    and score.failure
                    and _is_in_their_code(score.failure[0].run)
                ):
                    hopeless.add(call)
                if score.is_full or self._fits_afresh(fit, kind, session, score):
                    score = self._make_strict(fit)
                if score.is_full:
                    found.append(fit)
                elif self.nearest is None or _nearness(score, fit) > _nearness(*self.nearest):
                    self.nearest = score, fit
        return found

    def _fits_afresh(self, fit: Fit, kind: Kind[Any], session: Session, score: Score) -> bool:
        """Code that keeps something between calls is right, if it is meant to be run once."""
        if score.failure is None or not kind.takes_call or kind.judge().convention.form.reloads:
            return False
        case = score.failure[0].case
        session.load(_with_time(kind.task, _QUICK_SHARE))
        if score.failure[0].run.died or kind.judge().assess(case, session.run([case])[0]).failed:
            return False
        fit.guess = fit.guess._replace(keys={**fit.guess.keys, "reload": True})
        return True

    def _make_strict(self, fit: Fit) -> Score:
        """The score of the guess itself. Where it is full, `fit` has all that can be added."""
        stricter = fit.guess.stricter
        if stricter and self._full_score(fit, *stricter).is_full:
            fit.earned = list(stricter)
            return Score(1)
        score = self._full_score(fit)
        for each in stricter if score.is_full else ():
            if (tried := self._full_score(fit, each)).is_full:
                fit.earned.append(each)
            elif tried.failure:
                fit.left_out.append((each, _reason(*tried.failure)))
        return score

    def _full_score(self, fit: Fit, *more: Stricter) -> Score:
        table = fit.table(*(each.keys for each in more))
        if (kind := self._kind(table, table["name"])) is None:
            return Score(0)
        with self._session([kind.judge()]) as session:
            return self._score(session, kind, 1 / MARGIN)

    def _kind(self, keys: Keys, name: str) -> Kind[Any] | None:
        """None if the keys cannot go together."""
        table = {**({} if "script" in keys else {"function": keys["name"]}), **keys, "name": name}
        folder = Folder(Path(), {}, {}, [keys["file"]], self._packages, [table])
        reader = TaskReader(Path(), LimitSettings(), folder)
        try:
            ((kind_name, task),) = reader.read([table])
        except InputError:
            return None
        kind = kind_class(kind_name)(task, {})
        kind.materials = reader.materials[task.name]
        return kind

    @contextmanager
    def _session(self, judges: Sequence[Judge[Any]]) -> Iterator[Session]:
        server = Server(needs_of_judges(judges, self._packages))
        with closing(server), Session(server, self._program) as session:
            yield session

    def _cases_of(self, kind: Kind[Any]) -> list[Case]:
        uses = sorted(kind.judge().convention.form.uses) if kind.takes_call else ()
        key = repr((type(kind), kind.settings, list(kind.task.points), uses))
        if key not in self._cases:
            self._cases[key] = kind.sample_cases(self._dice)
        return self._cases[key]

    def _score(self, session: Session, kind: Kind[Any], share_of_time: float) -> Score:
        if not session.load(_with_time(kind.task, share_of_time)).attempted:
            return Score(0)
        cases = self._cases_of(kind)
        runs = session.run(cases[:_FIRST_CASES], one_family=True)
        has_answered = any(run.returned for run in runs)
        if has_answered and not any(run.died for run in runs):
            runs += session.run(cases[_FIRST_CASES:], one_family=True)
        runs = [run for run in runs if run.outcome is not Outcome.SKIPPED]
        judge = kind.judge().fitted(cases[: len(runs)], runs)
        assessments = judge.assess_all(cases[: len(runs)], runs)
        verdicts = zip(assessments, settled_verdicts(judge, assessments), strict=True)
        failures = [(each, verdict.failed[0]) for each, verdict in verdicts if verdict.failed]
        failure = min(failures, key=lambda each: len(repr(each[0].case.visible)), default=None)
        return Score((len(runs) - len(failures)) / len(cases), failure, has_answered)


def _is_in_their_code(run: Run) -> bool:
    return run.died or bool(run.frames)


def _nearness(score: Score, fit: Fit) -> tuple[bool, float, bool]:
    return fit.entry.searches, round(score.share, 1), score.has_answered


def _with_time(task: Task[Any], share: float) -> Task[Any]:
    seconds = share * task.limits.cpu_seconds
    limits = replace(task.limits, cpu_seconds=seconds, cpu_seconds_after_timeout=seconds)
    return replace(task, limits=limits)
