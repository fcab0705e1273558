"""One student's program in a child process, which is replaced whenever it dies."""

from __future__ import annotations

import contextlib
import marshal
import signal
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import partial
from hashlib import sha256
from typing import Any, NamedTuple, TypeVar

from grader.core.case import Case, Oracle, Outcome, Referee, Run, Trace
from grader.core.errors import GraderFault
from grader.core.program import Program
from grader.core.recording import Traced
from grader.core.tasks import Task
from grader.sandbox import messages, scratch
from grader.sandbox.answering import Answerer, Died
from grader.sandbox.child import wire
from grader.sandbox.launcher import ChildExit, ChildProcess, Server
from grader.sandbox.messages import Garbled, Loaded, LoadProblem
from grader.sandbox.watch import TOO_BUSY, Deadline, Stop, Watch

T = TypeVar("T")

MOST_HUNG_STATEMENTS = 20
_INTERRUPTED_TRIES = 3
_LONGEST_TRACE_KEPT = 400
_START_SECONDS = 10.0
_CPU_SIGNAL = -getattr(signal, "SIGPROF", 1000)
# What people, schedulers and the kernel's out-of-memory killer send. No fault in code causes one.
_SENT_SIGNALS = {"SIGHUP", "SIGINT", "SIGQUIT", "SIGKILL", "SIGTERM", "SIGUSR1", "SIGUSR2"}
_OUTCOMES = {
    **dict.fromkeys((Stop.CPU, Stop.ASLEEP, Stop.WAITED, Stop.DEADLINE), Outcome.TIMEOUT),
    Stop.MEMORY: Outcome.MEMORY,
}
OUT_OF_TIME = Run(Outcome.TIMEOUT, error_text=Stop.DEADLINE.value)
_NOT_LOADED_AGAIN = Run(Outcome.CRASHED, error_text="could not be loaded again")


class OutOfTime(Exception):
    """The submission's deadline passed. `runs` has the finished runs, by their case's position."""

    def __init__(self) -> None:
        self.runs: dict[int, Run] = {}


class _Interrupted(Exception):
    """Something other than the student's code ended a child during a referee's calls."""


def uninterrupted(series: Callable[[], T]) -> T:
    """Starts a referee's calls again if the machine, and not the student's code, ended a child.
    A session raises `GraderFault` if that keeps happening."""
    while True:
        with contextlib.suppress(_Interrupted):
            return series()


class StandIn(NamedTuple):
    """Takes the place of one of the student's functions, which belongs to the task `task`."""

    function: str
    task: str
    oracle: Oracle


class Session:
    """Loads tasks and runs their cases, one child at a time. It also makes a referee's `Calls`.

    consulted  the tasks whose stand-ins were asked since the latest `load`
    """

    def __init__(self, server: Server, program: Program, deadline: Deadline | None = None) -> None:
        self._server, self._program, self._deadline = server, program, deadline or Deadline()
        self._child: ChildProcess | None = None
        self._skipped: dict[int, LoadProblem] = {}
        self._loaded: tuple[Task[Any], Sequence[StandIn]] | None = None
        self._timed_out: set[tuple[str, int]] = set()
        self._subjects_met: set[int] = set()
        self._interrupted_calls = 0
        self._traces_calls: Traced = False
        self.consulted: set[str] = set()
        self.disk_was_full = False

    def __enter__(self) -> Session:
        return self

    def __exit__(self, *exception: object) -> None:
        self.restart()

    @property
    def skipped(self) -> Collection[LoadProblem]:
        """The top-level statements that have killed a child so far."""
        return self._skipped.values()

    def restart(self) -> None:
        """End the child, so that the next one remembers nothing."""
        if self._child is not None:
            self._reap()

    def load(self, task: Task[Any], stand_ins: Sequence[StandIn] = ()) -> Loaded:
        """Import the task's file afresh. A statement that kills the child is not run again."""
        last = self._loaded[0] if self._loaded else task
        same_domain = type(last.settings).__module__ == type(task.settings).__module__
        if not same_domain or last.file != task.file:
            self.restart()  # Another domain may have installed modules of its own.
        self._loaded, self.consulted = (task, stand_ins), set()
        return self._load(task, stand_ins)

    def _load(self, task: Task[Any], stand_ins: Sequence[StandIn]) -> Loaded:
        replaced = {each.function: each.task for each in stand_ins}
        request = "load", task.name, task.file, task.defined_name, replaced
        seconds = task.limits.load_cpu_seconds
        self._subjects_met.clear()
        interruptions = 0
        while len(self._skipped) <= MOST_HUNG_STATEMENTS:
            child = self._child or self._spawn()
            answerer = self._answerer
            answerer.stand_ins = {each.task: each.oracle for each in stand_ins}
            answerer.consulted, answerer.statement = self.consulted, None
            child.pipes.send(wire.command(*request, list(self._skipped), seconds))
            try:
                message = answerer.await_message(seconds, load_seconds=seconds)
                loaded = messages.to_loaded(messages.parse(message), task.file)
                return replace(loaded, problems=(*self._skipped.values(), *loaded.problems))
            except (Died, Garbled) as death:
                if (run := self._run_ended_by(death, interruptions)) is None:
                    interruptions += 1
                    continue
            if answerer.statement is None or answerer.statement in self._skipped:
                return Loaded(unreadable=LoadProblem(task.file, 0, "", run.error_text))
            self._skip_statement(answerer.statement, run.error_text)
        problem = LoadProblem(task.file, 0, "", "did not finish loading")
        return Loaded(unreadable=problem, problems=tuple(self._skipped.values()))

    def run(
        self, cases: Sequence[Case], *, one_family: bool = False, traced: Traced = False
    ) -> list[Run]:
        """Run the loaded task. A case that kills the child ends its family, or with
        `one_family` the whole batch. A run is `traced` in order to explain it,
        and has the task's whole time limit even after a timeout."""
        runs: dict[int, Run] = {}
        self._traces_calls = traced
        try:
            for index, case in enumerate(cases):
                if not isinstance(case.oracle, Referee):
                    continue
                if one_family and any(run.died for run in runs.values()):
                    runs[index] = Run(Outcome.SKIPPED)
                else:
                    runs[index] = uninterrupted(partial(case.oracle.run, self))
                    self._interrupted_calls = 0
            self._run_all(cases, runs, one_family, traced)
        except OutOfTime as late:
            late.runs = runs
            raise
        return [runs[index] for index in range(len(cases))]

    def begin(self, visible: Any, seed: int) -> Run:
        assert self._loaded is not None
        task, stand_ins = self._loaded
        if not self._load(task, stand_ins).attempted:
            return _NOT_LOADED_AGAIN
        return self._call(task.limits.load_cpu_seconds, visible, seed)

    def call(self, visible: Any) -> Run:
        assert self._loaded is not None
        return self._call(self._loaded[0].limits.cpu_seconds, visible, None)

    def _call(self, seconds: float, visible: Any, seed: int | None) -> Run:
        assert self._child is not None
        self._child.pipes.send(wire.command("call", visible, seconds, self._traces_calls, seed))
        try:
            run = messages.to_run(messages.parse(self._answerer.await_message(seconds)), ())
            if run.outcome is Outcome.MEMORY:
                raise Died(Stop.MEMORY)
        except (Died, Garbled) as death:
            if (ended := self._run_ended_by(death, self._interrupted_calls)) is None:
                self._interrupted_calls += 1
                raise _Interrupted from None
            return ended
        return run

    def _run_all(
        self, cases: Sequence[Case], runs: dict[int, Run], one_family: bool, traced: Traced
    ) -> None:
        assert self._loaded is not None
        task, stand_ins = self._loaded
        # A timeout is forgotten once there are stand-ins, as a faulty helper may have caused it.
        trial = task.name, len(stand_ins)
        interruptions: Counter[int] = Counter()
        while pending := [index for index in range(len(cases)) if index not in runs]:
            is_stale = not self._subjects_met.isdisjoint(cases[pending[0]].subjects)
            if (self._child is None or is_stale) and not self._load(task, stand_ins).attempted:
                runs |= dict.fromkeys(pending, _NOT_LOADED_AGAIN)
                break
            seconds = task.limits.cpu_seconds
            if trial in self._timed_out and not traced:
                seconds = min(seconds, task.limits.cpu_seconds_after_timeout)
            batch = self._next_batch(cases, pending)
            try:
                self._run_batch(batch, seconds, runs, traced)
            except (Died, Garbled) as death:
                fatal = next(index for index in batch if index not in runs)
                if (run := self._run_ended_by(death, interruptions[fatal])) is None:
                    interruptions[fatal] += 1
                    continue
                place = self._answerer.statement
                may_skip = place not in self._skipped and len(self._skipped) < MOST_HUNG_STATEMENTS
                if place and may_skip:
                    # It died at the top level of a file that the course's tests were importing.
                    self._skip_statement(place, run.error_text)
                    continue
                runs[fatal] = run
                if run.outcome is Outcome.TIMEOUT:
                    self._timed_out.add(trial)
                for index in pending:
                    if one_family or cases[index].family == cases[fatal].family:
                        runs.setdefault(index, Run(Outcome.SKIPPED))

    def _next_batch(self, cases: Sequence[Case], pending: Sequence[int]) -> dict[int, Case]:
        """The cases that can be run on this import of the file. See `Case.subjects`."""
        batch = {}
        for index in pending:
            if self._subjects_met.isdisjoint(cases[index].subjects):
                self._subjects_met.update(cases[index].subjects)
                batch[index] = cases[index]
        return batch

    def _run_batch(
        self, cases: dict[int, Case], seconds: float, runs: dict[int, Run], traced: Traced
    ) -> None:
        assert self._child is not None and self._loaded is not None
        limits = self._loaded[0].limits
        load_seconds = limits.load_cpu_seconds if limits.imports_during_cases else 0
        encoded = [_encoded(case, traced) for case in cases.values()]
        self._child.pipes.send(wire.command("run", encoded, seconds, traced))
        for index, case in cases.items():
            message = self._answerer.await_message(seconds, case, load_seconds)
            run = _run_from(case, message, tuple(self._answerer.trace))
            if run.outcome is Outcome.MEMORY:
                raise Died(Stop.MEMORY)
            runs[index] = run

    def _spawn(self) -> ChildProcess:
        if self._deadline.has_passed():
            raise OutOfTime
        server, program = self._server, self._program
        child = self._child = server.spawn()
        watch = Watch(child.pid, server.scratch, server.needs.memory_mb, self._deadline)
        self._answerer = Answerer(child.pipes, watch, self._deadline)
        try:
            self._answerer.await_message(_START_SECONDS)
            own, handed_in = list(program.origins), list(program.handed_in)
            child.pipes.send(wire.command(dict(program.files), program.rescue, own, handed_in))
            self._answerer.await_message(_START_SECONDS)
        except (Died, Garbled) as error:
            # None of the student's code has run yet.
            full = self._reap().disk_was_full or not scratch.has_promised_room(server.scratch)
            if getattr(error, "stop", None) is Stop.DEADLINE:
                raise OutOfTime from None
            raise GraderFault(
                scratch.FULL if full else "the sandbox's process ended while starting"
            ) from None
        return child

    def _reap(self) -> ChildExit:
        child, self._child = self._child, None
        assert child is not None
        ended = self._server.reap(child)
        self.disk_was_full |= ended.disk_was_full
        return ended

    def _run_ended_by(self, death: Died | Garbled, interruptions: int) -> Run | None:
        """Reap the child, and say how its run ended. None means "try again", as the cause lay
        outside the student's code. `interruptions` is how often that has happened here already."""
        code, crash_log, _ = self._reap()
        stop = death.stop if isinstance(death, Died) else Stop.GARBLED
        if stop is None and code == _CPU_SIGNAL:
            stop = Stop.CPU
        if stop is Stop.DEADLINE:
            raise OutOfTime
        ending = _exit_cause(code)
        sent = stop is None and ending in _SENT_SIGNALS and wire.SENT_A_SIGNAL not in crash_log
        if sent or stop is Stop.STARVED:
            if interruptions + 1 < _INTERRUPTED_TRIES:
                return None
            from_outside = f"something else on this machine kept ending the submission ({ending})"
            raise GraderFault(from_outside if sent else TOO_BUSY)
        if stop is not None:
            outcome, cause = _OUTCOMES.get(stop, Outcome.CRASHED), stop.value
        else:
            outcome, cause = Outcome.CRASHED, f"ended the Python process ({ending})"
        frames = messages.frames_at_death(crash_log, self._server.scratch)
        run = Run(outcome, None, tuple(self._answerer.trace), error_text=cause, frames=frames)
        return messages.with_stack_sample(run, self._answerer.sample)

    def _skip_statement(self, place: int, cause: str) -> None:
        index, line = divmod(place, wire.LINES_PER_FILE)
        files = list(self._program.files)
        self._skipped[place] = LoadProblem(files[index % len(files)], line, "", cause)


def _run_from(case: Case, message: bytes, trace: Trace) -> Run:
    """Decode a run, unless a classmate's identical run is in the case's cache."""

    def read() -> Run:
        return messages.to_run(messages.parse(message), trace)._replace(fingerprint=fingerprint)

    fingerprint = (sha256(message).digest(), trace) if len(trace) <= _LONGEST_TRACE_KEPT else None
    return case.remembered("runs", fingerprint, read, len(message)) if fingerprint else read()


def _encoded(case: Case, traced: Traced) -> bytes:
    """The case's visible part and disclosed answers, encoded once for the whole class. A traced
    run is given no answers beforehand, so that we see all of its questions even if it dies."""
    key = "visible", bool(traced)
    if key not in case.memo:
        questions = () if traced else case.disclosed
        assert not isinstance(case.oracle, Referee)
        answers = {each: (n, case.oracle.answer(each)) for n, each in enumerate(questions)}
        case.memo[key] = marshal.dumps((case.visible, answers))
    encoded: bytes = case.memo[key]
    return encoded


def _exit_cause(code: int) -> str:
    try:
        return signal.Signals(-code).name
    except ValueError:
        return f"exit status {code}"
