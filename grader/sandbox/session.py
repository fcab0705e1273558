"""One student's program in a child process, which is replaced whenever it dies."""

from __future__ import annotations

import marshal
import signal
import time
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from grader.errors import GraderFault
from grader.sandbox import messages
from grader.sandbox.child import wire
from grader.sandbox.launcher import ChildProcess, Server
from grader.sandbox.messages import Garbled, Loaded, LoadProblem
from grader.sandbox.watch import Stop, Watch
from grader.suite import Case, Outcome, Program, Run, Task

_STARVED_TRIES = 3
_HUNG_STATEMENTS = 2
_LOAD_TRIES = 6
# Each top-level statement has its own time limit, until loading has taken this many of them.
_LIMITS_PER_LOAD = 5
_START_SECONDS = 10.0
_CPU_SIGNAL = -getattr(signal, "SIGPROF", 1000)
_KILL_SIGNAL = -getattr(signal, "SIGKILL", 1000)
_OUTCOMES = {Stop.CPU: Outcome.TIMEOUT, Stop.ASLEEP: Outcome.TIMEOUT, Stop.MEMORY: Outcome.MEMORY}


class _Died(Exception):
    """The child is gone: by itself, or because the worker decided to `stop` it."""

    def __init__(self, stop: Stop | None = None) -> None:
        self.stop = stop


class Session:
    def __init__(self, server: Server, program: Program) -> None:
        self._server, self._program = server, program
        self._child: ChildProcess | None = None
        self._buffer = b""
        self._reads: dict[int, None] = {}
        self._statement: int | None = None
        self._skipped: dict[int, LoadProblem] = {}
        self._loaded: tuple[Task, str] | None = None
        self._timed_out: set[str] = set()

    def __enter__(self) -> Session:
        return self

    def __exit__(self, *exception: object) -> None:
        self.restart()

    def restart(self) -> None:
        """End the child, so that the next one remembers nothing."""
        if self._child is not None:
            self._reap()

    def load(self, task: Task, driver: str) -> Loaded:
        """Import the task's file afresh. A statement that kills the child is skipped from then."""
        self._loaded = task, driver
        spec = {
            "file": task.file,
            "function": task.function,
            "options": dict(task.options),
            "driver": driver,
        }
        seconds = task.limits.load_cpu_seconds
        interruptions = 0
        while len(self._skipped) < _LOAD_TRIES:
            self._statement = None
            child = self._child or self._spawn()
            only_definitions = len(self._skipped) >= _HUNG_STATEMENTS
            child.pipes.send(
                wire.command("load", spec, [*self._skipped], only_definitions, seconds)
            )
            try:
                loaded = self._await_load(child, task, seconds)
                return replace(loaded, problems=(*self._skipped.values(), *loaded.problems))
            except _Died as death:
                run, interrupted = self._bury(death)
                interruptions += interrupted
                if interrupted and self._retries(death, interruptions):
                    continue
            if self._statement is None or self._statement in self._skipped:
                return Loaded(unreadable=LoadProblem(task.file, 0, "", run.error_text))
            self._skip_statement(self._statement, run.error_text)
        problem = LoadProblem(task.file, 0, "", "did not finish loading")
        return Loaded(unreadable=problem, problems=tuple(self._skipped.values()))

    def run(self, cases: Sequence[Case], *, one_family: bool = False) -> list[Run]:
        """Run the loaded task. A case that kills the child ends its family, or with
        `one_family` the whole batch."""
        assert self._loaded is not None
        task, driver = self._loaded
        runs: dict[int, Run] = {}
        interruptions: dict[int, int] = {}
        while pending := [index for index in range(len(cases)) if index not in runs]:
            if self._child is None and not self.load(task, driver).attempted:
                failed = Run(Outcome.CRASHED, error_text="could not be loaded again")
                runs |= dict.fromkeys(pending, failed)
                break
            try:
                self._run_batch(task, {index: cases[index] for index in pending}, runs)
            except _Died as death:
                victim = next(index for index in pending if index not in runs)
                run, interrupted = self._bury(death)
                interruptions[victim] = interruptions.get(victim, 0) + interrupted
                if interrupted and self._retries(death, interruptions[victim]):
                    continue
                runs[victim] = run
                if run.outcome is Outcome.TIMEOUT:
                    self._timed_out.add(task.name)
                for index in pending:
                    if one_family or cases[index].family == cases[victim].family:
                        runs.setdefault(index, Run(Outcome.SKIPPED))
        return [runs[index] for index in range(len(cases))]

    def _await_load(self, child: ChildProcess, task: Task, seconds: float) -> Loaded:
        try:
            return messages.to_loaded(self._await_message(child, seconds, None), task.file)
        except Garbled:
            raise _Died(Stop.GARBLED) from None

    def _run_batch(self, task: Task, cases: dict[int, Case], runs: dict[int, Run]) -> None:
        child, limits = self._child, task.limits
        assert child is not None
        seconds = limits.cpu_seconds
        if task.name in self._timed_out:
            seconds = min(seconds, limits.cpu_seconds_after_timeout)
        prepared = [_prepared(case) for case in cases.values()]
        child.pipes.send(wire.command("run", [visible for visible, _ in prepared], seconds))
        for index, (_, replies) in zip(cases, prepared, strict=True):
            try:
                message = self._await_message(child, seconds, replies)
                run = messages.to_run(message, tuple(self._reads))
            except Garbled:
                raise _Died(Stop.GARBLED) from None
            if run.outcome is Outcome.MEMORY:
                raise _Died(Stop.MEMORY)
            runs[index] = run

    def _await_message(
        self, child: ChildProcess, seconds: float, replies: Sequence[bytes] | None
    ) -> dict[str, Any]:
        """Serve reads until a message comes. `replies` is None while the file is loading.

        This is the grader's inner loop: a right submission passes through it for every leaf.
        """
        receive, send = child.pipes.receive, child.pipes.send
        unpack, header_size, now = wire.HEADER.unpack_from, wire.HEADER.size, time.monotonic
        watch = self._watch(child, seconds)
        reads = self._reads = {}
        buffer = self._buffer
        renewable_until = now() + _LIMITS_PER_LOAD * seconds
        while True:
            if len(buffer) >= header_size:
                tag, number = unpack(buffer)
                if tag == wire.READ and replies and number < len(replies) and number not in reads:
                    reads[number] = None
                    send(replies[number])
                    buffer = buffer[header_size:]
                    if buffer:
                        continue
                elif tag == wire.STATEMENT and replies is None:
                    self._statement, buffer = number, buffer[header_size:]
                    if now() < renewable_until:
                        watch = self._watch(child, seconds)
                    continue
                elif tag != wire.MESSAGE or number > wire.MESSAGE_BYTES:
                    raise Garbled
                elif len(buffer) >= (end := header_size + number):
                    self._buffer = buffer[end:]
                    return messages.parse(buffer[header_size:end])
            data = receive()
            if data:
                buffer += data
            elif data is not None:
                raise _Died
            if (data is None or now() > watch.next_check) and (stop := watch.check(data is None)):
                raise _Died(stop)

    def _watch(self, child: ChildProcess, seconds: float) -> Watch:
        return Watch(child.pid, self._server.scratch, seconds, self._server.needs.memory_mb)

    def _spawn(self) -> ChildProcess:
        child = self._child = self._server.spawn()
        self._buffer = b""
        try:
            self._await_message(child, _START_SECONDS, ())
            child.pipes.send(wire.command(dict(self._program.files)))
            self._await_message(child, _START_SECONDS, ())
        except (_Died, Garbled):
            # None of the student's code has run yet.
            raise GraderFault("the sandbox's process ended while starting") from None
        return child

    def _reap(self) -> tuple[int, str]:
        child, self._child = self._child, None
        assert child is not None
        return self._server.reap(child)

    def _bury(self, death: _Died) -> tuple[Run, bool]:
        """The run that a death stands for, and whether something outside may have caused it."""
        code, last_words = self._reap()
        stop = death.stop or (Stop.CPU if code == _CPU_SIGNAL else None)
        if stop is not None:
            outcome, cause = _OUTCOMES.get(stop, Outcome.CRASHED), stop.value
        else:
            outcome, cause = Outcome.CRASHED, f"ended the Python process ({_exit_cause(code)})"
        frames = messages.frames_at_death(last_words, self._server.scratch)
        run = Run(outcome, None, tuple(self._reads), error_text=cause, frames=frames)
        return run, stop is Stop.STARVED or (stop is None and code == _KILL_SIGNAL)

    def _retries(self, death: _Died, interruptions: int) -> bool:
        """A child that is killed every time did it itself; one that is starved never did."""
        if interruptions < _STARVED_TRIES:
            return True
        if death.stop is Stop.STARVED:
            raise GraderFault("this machine was too busy to run the submission")
        return False

    def _skip_statement(self, place: int, cause: str) -> None:
        index, line = divmod(place, wire.LINES_PER_FILE)
        files = list(self._program.files)
        self._skipped[place] = LoadProblem(files[index % len(files)], line, "", cause)


def _prepared(case: Case) -> tuple[bytes, list[bytes]]:
    """The case's visible part and each of its secret values, encoded once for the whole class."""
    if "wire" not in case.memo:
        case.memo["wire"] = marshal.dumps(case.visible), list(map(wire.VALUE.pack, case.secret))
    prepared: tuple[bytes, list[bytes]] = case.memo["wire"]
    return prepared


def _exit_cause(code: int) -> str:
    try:
        return signal.Signals(-code).name
    except ValueError:
        return f"exit status {code}"
