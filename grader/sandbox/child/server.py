"""The clean process from which children are forked. It never sees a student's file or a case."""

from __future__ import annotations

import contextlib
import gc
import os
import pickle
import shutil
import signal
import sys
from collections.abc import Mapping
from importlib import import_module
from typing import Any

from grader.sandbox.child import surroundings, wire
from grader.sandbox.child.confine import Confinement
from grader.sandbox.child.imports import Packages
from grader.sandbox.child.serve import Child, seed
from grader.sandbox.child.world import BatchCaller, Caller

if sys.platform == "win32":
    from grader.sandbox.child import windows

# Loaded once here, not once per student.
_POPULAR = ("collections", "copy", "dataclasses", "functools", "heapq", "math", "time", "typing")
_CONFINING_LIBRARIES = ("py_landlock", "pyseccomp")


def main(setup: Mapping[str, Any]) -> None:
    callers = pickle.loads(setup["callers"])
    packages = Packages(setup["packages"], seed, setup["metadata"])
    sys.meta_path.insert(0, packages)
    if setup["forks"]:
        for name in _POPULAR:
            import_module(name)
    for caller in callers.values():
        if isinstance(caller, BatchCaller):
            caller.preload()
    confinement = Confinement(setup, packages)
    surroundings.adapt(setup["scratch"], setup["memory_mb"])
    _forget(packages)
    if setup["forks"]:
        _fork_on_request(setup["scratch"], callers, confinement)
    else:
        _serve_directly(setup["scratch"], callers, confinement)


def _forget(packages: Packages) -> None:
    """Make the grader's modules unimportable, which also frees their names for students' files."""
    for name in _CONFINING_LIBRARIES:
        packages.folders.pop(name, None)
    for name in [name for name in sys.modules if name.partition(".")[0] == "grader"]:
        del sys.modules[name]
    sys.meta_path[:] = [finder for finder in sys.meta_path if not hasattr(finder, "sent_code")]


def _silence_standard_streams() -> None:
    null = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1, 2):
        os.dup2(null, descriptor)
    os.close(null)


def _serve_directly(scratch: str, callers: Mapping[str, Caller], confinement: Confinement) -> None:
    """Without fork, the server is the child, and nothing can be tried out first."""
    inbox, outbox = os.dup(0), os.dup(1)
    for name in ("limits", "memory"):
        if name not in confinement.off:
            try:
                confinement.apply(only=name)
            except Exception as error:
                confinement.discard(name, str(error))
    wire.write_all(outbox, wire.command(confinement.names, confinement.off))
    _silence_standard_streams()
    if sys.platform == "win32":
        windows.crash_quietly()
    child = Child(inbox, outbox, scratch, callers)
    confinement.apply()
    with contextlib.suppress(EOFError):
        wire.read_exactly(inbox, len(wire.SPAWN))
        child.serve(None)
    os._exit(0)


def _try_layers(confinement: Confinement, only: str | None) -> str:
    """Apply layers in a throwaway child. Returns what went wrong, or ""."""
    reading, writing = os.pipe()
    if (pid := os.fork()) == 0:
        try:
            confinement.apply(only)
        except BaseException as error:
            os.write(writing, (str(error) or type(error).__name__).encode()[:500])
        os._exit(0)
    os.close(writing)
    reason = os.read(reading, 500).decode(errors="replace")
    os.close(reading)
    return "it ended the process" if os.waitpid(pid, 0)[1] else reason


def _fork_on_request(scratch: str, callers: Mapping[str, Caller], confinement: Confinement) -> None:
    import socket

    if _try_layers(confinement, None):
        for name in [name for name in confinement.names if name not in confinement.off]:
            if reason := _try_layers(confinement, name):
                confinement.discard(name, reason)
    wire.write_all(0, wire.command(confinement.names, confinement.off))
    control = socket.socket(fileno=os.dup(0))
    _silence_standard_streams()
    gc.freeze()
    gc.set_threshold(100_000)
    pid = 0
    try:
        while True:
            request, pipes, _, _ = socket.recv_fds(control, 1, 3)
            if request == wire.SPAWN:
                if (pid := os.fork()) == 0:
                    control.close()
                    _be_child(pipes, scratch, callers, confinement)
                for pipe in pipes:
                    os.close(pipe)
                control.sendall(wire.command(pid))
            elif request == wire.REAP:
                status, pid = _reap(pid), 0
                control.sendall(wire.command(status))
            else:
                return
    finally:
        # The worker has gone, perhaps by `kill -9`, and cannot tidy up after itself.
        if pid:
            _reap(pid)
        shutil.rmtree(scratch, ignore_errors=True)
        os._exit(0)


def _be_child(
    pipes: list[int], scratch: str, callers: Mapping[str, Caller], confinement: Confinement
) -> None:
    try:
        inbox, outbox, crash_log = pipes
        os.setsid()
        child = Child(inbox, outbox, scratch, callers)
        confinement.apply()
        child.serve(crash_log)
    finally:
        os._exit(1)


def _reap(pid: int) -> int:
    for kill in (os.killpg, os.kill):
        with contextlib.suppress(OSError):
            kill(pid, signal.SIGKILL)
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
