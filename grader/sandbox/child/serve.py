"""The child's whole life: take a program, load it, and run the cases that it is sent.

A driver is a module with

    call(module, task, visible, read) -> the student's answer

where `task` has the keys "function" and "options", and `read(position)` fetches one secret
value. It may also have `install(task)`, which runs before the student's file is imported.
"""

from __future__ import annotations

import faulthandler
import io
import json
import marshal
import os
import random
import signal
import sys
from _thread import allocate_lock
from collections.abc import Callable, Mapping
from types import ModuleType
from typing import Any

from grader.sandbox.child import wire
from grader.sandbox.child.loader import Loader
from grader.sandbox.child.plain import Excerpt, describe_error, plain

_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
# Bound now, because student code may replace what the modules hold.
_read, _write, _seed_random = os.read, os.write, random.seed
_set_timer: Callable[..., object] | None = getattr(signal, "setitimer", None)
_CPU_TIMER = getattr(signal, "ITIMER_PROF", 0)


def limit_cpu(seconds: float) -> None:
    """The signal's default action kills; an exception could be swallowed by a bare `except:`."""
    if _set_timer is not None:
        _set_timer(_CPU_TIMER, seconds)


def seed() -> None:
    _seed_random(0)
    numpy_seed = getattr(sys.modules.get("numpy.random"), "seed", None)
    if numpy_seed is not None:
        numpy_seed(0)


class Child:
    def __init__(self, inbox: int, outbox: int, folder: str, drivers: Mapping[str, Any]) -> None:
        self._inbox, self._outbox, self._folder, self._drivers = inbox, outbox, folder, drivers
        self._lock = allocate_lock()
        self._case: object = None
        self._load_seconds = 0.0
        self._output = Excerpt()
        self._module = ModuleType("nothing")
        self._task: Mapping[str, Any] = {}

    def serve(self, last_words: int | None) -> None:
        if last_words is not None:
            # Says where the student's code was when the CPU limit ended it.
            faulthandler.register(signal.SIGPROF, last_words, all_threads=False, chain=True)
        self._send({"ready": True})
        (files,) = wire.read_command(self._inbox)
        self._unpack(files)
        self._send({"unpacked": True})
        self._loader = Loader(self._folder, list(files), self._announce)
        sys.stdin = io.TextIOWrapper(io.BytesIO())
        commands: dict[str, Callable[..., None]] = {"load": self._load, "run": self._run}
        while True:
            name, *arguments = wire.read_command(self._inbox)
            commands[name](*arguments)
            limit_cpu(0)

    def _unpack(self, files: Mapping[str, bytes]) -> None:
        for name, content in files.items():
            path = os.path.join(self._folder, name)
            if "/" in name:
                os.makedirs(os.path.dirname(path), exist_ok=True)
            with open(path, "wb") as file:
                file.write(content)

    def _send(self, message: Mapping[str, Any]) -> None:
        payload = _encode(message).encode()
        if len(payload) > wire.MESSAGE_BYTES:
            payload = _encode({"answer": {"repr": "<a huge value>"}}).encode()
        wire.write_all(self._outbox, wire.HEADER.pack(wire.MESSAGE, len(payload)) + payload)

    def _announce(self, place: int) -> None:
        # A helper imported inside a function loads during a case, under that case's limit.
        if self._case is None:
            _write(self._outbox, wire.HEADER.pack(wire.STATEMENT, place))
            limit_cpu(self._load_seconds)

    def _load(
        self, task: Mapping[str, Any], skip: list[int], only_definitions: bool, seconds: float
    ) -> None:
        self._task, self._load_seconds = task, seconds
        limit_cpu(seconds)
        seed()
        sys.stdout = sys.stderr = self._output
        sys.argv = [task["file"]]
        driver = self._drivers[task["driver"]]
        if hasattr(driver, "install"):
            driver.install(task)
        report: dict[str, Any] = {}
        try:
            self._module = self._loader.load(task["file"], skip, only_definitions)
        except Exception as error:
            report["unreadable"] = describe_error(error, self._folder)
            if isinstance(error, SyntaxError):
                report["unreadable"] |= {"text": error.msg, "line": error.lineno or 0}
        else:
            name = task["function"]
            report["defined"] = name in vars(self._module)
            report["stub"] = self._loader.is_stub(task["file"], name)
        self._output.take()
        self._send({**report, "notes": self._loader.notes})

    def _run(self, visibles: list[bytes], seconds: float) -> None:
        call = self._drivers[self._task["driver"]].call
        for visible in map(marshal.loads, visibles):
            limit_cpu(seconds)
            seed()
            sys.stdout = sys.stderr = self._output
            try:
                message = {"answer": plain(call(self._module, self._task, visible, self._reader()))}
            except MemoryError:
                message = {"memory": True}
            except BaseException as error:
                message = {"error": describe_error(error, self._folder)}
            with self._lock:
                self._case = None
                if output := self._output.take():
                    message["output"] = output
                self._send(message)

    def _reader(self) -> Callable[[int], float]:
        case = self._case = object()
        inbox, outbox, lock = self._inbox, self._outbox, self._lock
        request, tag, unpack = wire.HEADER.pack, wire.READ, wire.VALUE.unpack
        known: dict[int, float] = {}

        def read(position: int) -> float:
            with lock:
                if position in known:
                    return known[position]
                if self._case is not case:
                    raise RuntimeError("this game belongs to an earlier call, and is finished with")
                _write(outbox, request(tag, position))
                value: float = unpack(_read(inbox, 8))[0]
                value = known[position] = int(value) if value.is_integer() else value
                return value

        return read
