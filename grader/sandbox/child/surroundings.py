"""Small changes to the standard library, so that habits which are harmless on a student's own
machine do not run into the sandbox's limits. None of them is a guard: code can undo them all."""

from __future__ import annotations

import _thread
import builtins
import contextlib
import copy
import errno
import io
import os
import shutil
import signal
import sys
import weakref
from collections.abc import Callable
from typing import Any

from grader.sandbox.child import scratch_size, wire

_LARGEST_STACK_SHARE = 8
_MEASURE_EVERY_BYTES = 1 << 20


def adapt(folder: str, memory_mb: int) -> None:
    """Once, in the server. Its children inherit the changes."""
    vars(builtins).update(exit=sys.exit, quit=sys.exit)
    _cap_thread_stacks((memory_mb << 20) // _LARGEST_STACK_SHARE)
    _drop_writes_past_the_limits(folder)
    _copy_files_without_their_modes()
    _copy_boards_quickly()


def replace(name: str, function: Callable[..., Any], *owners: object) -> None:
    for owner in filter(None, owners):
        # Like the built-in that it replaces, it must not become a method when a class holds it.
        setattr(owner, name, staticmethod(function))


def _cap_thread_stacks(most_bytes: int) -> None:
    """A stack counts as memory here even while it is unused."""
    real_stack_size = _thread.stack_size

    def stack_size(size: int = 0, /) -> int:
        return real_stack_size(min(size, most_bytes))

    replace("stack_size", stack_size, _thread, sys.modules.get("threading"))


def _drop_writes_past_the_limits(folder: str) -> None:
    """A debug log that is cut short harms nobody, and an exception from `print` would."""
    real_open, unmeasured, full = io.open, 0, False

    def write_if_there_is_room(raw: Any, data: Any) -> int:
        nonlocal unmeasured, full
        size = memoryview(data).nbytes
        if (unmeasured := unmeasured + size) > _MEASURE_EVERY_BYTES:
            unmeasured, full = 0, scratch_size.overflows(folder, scratch_size.LOG_BYTES - size)
        try:
            return size if full else os.write(raw.fileno(), data)
        except OSError as error:
            if error.errno != errno.EFBIG:
                raise
            return size

    def forgiving_open(*arguments: Any, **named: Any) -> Any:
        file = real_open(*arguments, **named)
        buffer = getattr(file, "buffer", file)
        if (raw := getattr(buffer, "raw", buffer)).writable():
            # A strong reference would keep a forgotten file from closing.
            weak = weakref.proxy(raw)
            raw.write = lambda data: write_if_there_is_room(weak, data)
        return file

    # Python 3.10's pathlib keeps an `open` of its own.
    in_pathlib = getattr(sys.modules.get("pathlib"), "_NormalAccessor", None)
    replace("open", forgiving_open, builtins, io, in_pathlib)


def _copy_files_without_their_modes() -> None:
    """No mode or time may be changed here, and a copy is of use without them."""

    def forgiving(copy_details: Callable[..., None]) -> Callable[..., None]:
        def copy_if_allowed(*arguments: Any, **named: Any) -> None:
            with contextlib.suppress(PermissionError):
                copy_details(*arguments, **named)

        return copy_if_allowed

    for name in ("copymode", "copystat"):
        replace(name, forgiving(getattr(shutil, name)), shutil)


def _copy_boards_quickly() -> None:
    """Many searches spend a third of their time in `deepcopy`, on a list of rows."""
    real_deepcopy = copy.deepcopy

    def deepcopy(x: Any, memo: Any = None) -> Any:
        if memo is not None or type(x) is not list:
            return real_deepcopy(x, memo)
        rows = {}
        for row in x:
            if type(row) is not list:
                return real_deepcopy(x)
            for cell in row:
                if cell is not None and type(cell) is not str and type(cell) is not int:
                    return real_deepcopy(x)
            rows[id(row)] = row.copy()
        # A row that is there twice must be one row in the copy too.
        return [*rows.values()] if len(rows) == len(x) else real_deepcopy(x)

    vars(copy).update(deepcopy=deepcopy)


def own_up_to_signals(last_words: int) -> None:
    """A deadly signal is taken to come from outside, unless the code is seen to send it."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)

    def owning_up(send: Callable[..., None]) -> Callable[..., None]:
        def send_and_say_so(*arguments: Any) -> None:
            with contextlib.suppress(OSError):
                os.write(last_words, wire.SENT_A_SIGNAL.encode())
            send(*arguments)

        return send_and_say_so

    for module, names in ((os, ("kill", "killpg")), (signal, ("raise_signal", "pthread_kill"))):
        for name in names:
            replace(name, owning_up(getattr(module, name)), module)
