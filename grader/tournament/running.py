"""Finding a graded class's agents, and playing the schedule through."""

from __future__ import annotations

from collections.abc import Callable, Collection, Generator, Iterator, Mapping
from typing import NamedTuple

from grader.assignment.loading import Assignment
from grader.assignment.settings import suggestion
from grader.contract.suite import Suite, needs_of_judges
from grader.core.dice import Dice
from grader.core.errors import GraderFault, InputError
from grader.core.files import digest_of
from grader.core.program import Program
from grader.core.results import Student
from grader.core.text import listing, plural
from grader.course.batch.coordinator import kept_files
from grader.course.batch.jobs import Executor, suite_for
from grader.course.store.entries import Entries, applied_fix
from grader.course.store.folder import OutputFolder, locked
from grader.course.store.records import Record
from grader.domains.agents.authoring.kind import Agent
from grader.domains.agents.referee import new_game_seed
from grader.submission.items import Refused
from grader.submission.selection import select_program
from grader.tournament.games import Failure, PairJob
from grader.tournament.ratings import Fit
from grader.tournament.results import Journal, Results
from grader.tournament.schedule import Meeting, Schedule


class Entrant(NamedTuple):
    student: Student
    program: Program
    digest: str


class Tournament:
    """The constructor reads the output folder, and writes nothing.

    left_out  why each of the other students has no agent, by id
    replayed  how many meetings an earlier run had played already
    """

    def __init__(
        self, folder: OutputFolder, task: str | None, games: int | None, unwanted: Collection[str]
    ) -> None:
        self.folder, self.settings = folder, folder.settings()
        assignment, seed = folder.graded_with(self.settings)
        self.kind = _agent_task(assignment, task)
        self.dice = Dice("tournament").split(seed).split(self.kind.task.name)
        self.entrants: dict[str, Entrant] = {}
        self.left_out: dict[str, str] = {}
        with folder.claim(self.settings.about):
            self._enter(suite_for(assignment, seed))
        for agent in unwanted:
            if agent not in {*self.entrants, *self.left_out}:
                hint = suggestion(agent, self.entrants)
                raise InputError(f"no student here has the id `{agent}`; {hint}")
            self.entrants.pop(agent, None)
            self.left_out[agent] = "by --leave-out"
        if len(self.entrants) < 2:
            raise InputError(
                f"a tournament needs two agents, and {folder.path} has {len(self.entrants)} for "
                f"the task {self.kind.task.name}"
            )
        self.schedule = Schedule(list(self.entrants), games, self.dice)
        self.results, self.replayed = Results(), 0
        self._needs = needs_of_judges([self.kind.judge()], assignment.packages)
        self._basis = self.settings.basis.assignment, digest_of(seed), self.kind.task.name

    def _enter(self, suite: Suite) -> None:
        entries = Entries(self.folder, self.settings)
        for record in self.folder.records():
            student = record.student
            if reason := self._why_not(record):
                if entries.uploader(record) is None:
                    self.left_out[student.id] = reason
                continue
            fix = applied_fix(record, entries.desk(student.id))
            try:
                program = select_program(suite, kept_files(self.folder, record, fix))
            except (Refused, InputError) as error:
                raise InputError(f"the work of `{student.id}` cannot be read: {error}") from None
            self.entrants[student.id] = Entrant(student, program, digest_of(dict(program.files)))

    def _why_not(self, record: Record) -> str:
        if record.result.status == "error":
            return "the grader failed on this work; grade it again first"
        states = {task.name: task.state for task in record.result.tasks}
        state = states.get(self.kind.task.name, "nothing was graded")
        return "" if state == "run" else state

    def play(self, execute: Executor, advance: Callable[[], None]) -> Fit:
        """Raises `GraderFault` if a game cannot be played, as that must be nobody's loss."""
        # Not the folder's own lock, so that staff can go on marking meanwhile.
        if_taken = f"another tournament is running in {self.folder.path}"
        with locked(self.folder.staff / "tournament.lock", 1, if_taken):
            journal = Journal(self.folder.staff / "tournament.jsonl")
            for meetings in self.schedule.rounds(lambda: self._fit().ratings()):
                keys = {self._key(meeting): meeting for meeting in meetings}
                self._play_round(keys, journal, execute, advance)
                for key, meeting in keys.items():
                    self.results.add(meeting, journal.pairs[key])
        return self._fit()

    def _play_round(
        self,
        meetings: Mapping[str, Meeting],
        journal: Journal,
        execute: Executor,
        advance: Callable[[], None],
    ) -> None:
        def jobs() -> Iterator[tuple[str, PairJob]]:
            for key, meeting in meetings.items():
                if key in journal.pairs:
                    self.replayed += 1
                    advance()
                else:
                    yield key, self._job(meeting)

        failures: dict[Meeting, str] = {}
        pairs = execute(jobs())
        try:
            for key, pair in pairs:
                if isinstance(pair, Failure):
                    failures[meetings[key]] = pair.reason
                else:
                    journal.add(key, pair)
                advance()
        finally:
            if isinstance(pairs, Generator):
                pairs.close()
        if failures:
            (first, second, _), reason = next(iter(failures.items()))
            raise GraderFault(
                f"{plural(2 * len(failures), 'game')} could not be played, as between `{first}` "
                f"and `{second}`: {reason}. That is nobody's loss: remove the cause, or pass "
                "--leave-out for an agent that is the cause. The other games are saved."
            )

    def _key(self, meeting: Meeting) -> str:
        agents = [self.entrants[agent].digest for agent in meeting[:2]]
        return digest_of((self._basis, agents, tuple(meeting)))[:24]

    def _job(self, meeting: Meeting) -> PairJob:
        programs = self.entrants[meeting.first].program, self.entrants[meeting.second].program
        seed = new_game_seed(self.dice.split(tuple(meeting)))
        return PairJob(self._needs, self.kind.task, self.kind.game_rules, programs, seed)

    def _fit(self) -> Fit:
        return Fit(sorted(self.entrants), self.results.points())


def _agent_task(assignment: Assignment, name: str | None) -> Agent:
    agents = {kind.task.name: kind for kind in assignment.kinds() if isinstance(kind, Agent)}
    if not agents:
        raise InputError(f'{assignment.about.name} has no task of `kind = "agent"`')
    if name is None and len(agents) > 1:
        names = [f"`{each}`" for each in agents]
        raise InputError(f"choose {listing(names, 'or')} with --task")
    if name is not None and name not in agents:
        raise InputError(
            f"`{name}` is no agent task of this assignment; {suggestion(name, agents)}"
        )
    return agents[name] if name else next(iter(agents.values()))
