"""The standard streams and the standard library, as a student's code finds them.

Small changes keep habits that are harmless on a student's own machine from running into the
sandbox's limits. None of the changes is a guard: code can undo them all.
"""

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

from grader.sandbox.child import limits
from grader.sandbox.child.wire import EXCERPT_CHARACTERS, SENT_A_SIGNAL

_LARGEST_STACK_SHARE = 8
_MEASURE_EVERY_BYTES = 1 << 20
_KEPT_BYTES = 4 * (EXCERPT_CHARACTERS + 1)
_CAPTURED_BYTES = 1 << 20


def adapt(folder: str, memory_mb: int) -> None:
    """Make the changes, once, in the server. Its children inherit them."""
    vars(builtins).update(exit=sys.exit, quit=sys.exit)
    _cap_thread_stacks((memory_mb << 20) // _LARGEST_STACK_SHARE)
    _drop_writes_past_the_limits(folder)
    _copy_files_without_their_modes()
    _copy_boards_quickly()


def replace(name: str, function: Callable[..., Any], *owners: object) -> None:
    """Set a function on each of the owners that is not None."""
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
        unmeasured += size
        if unmeasured > _MEASURE_EVERY_BYTES:
            unmeasured, full = 0, limits.overflows(folder, limits.LOG_BYTES - size)
        try:
            return size if full else os.write(raw.fileno(), data)
        except OSError as error:
            if error.errno != errno.EFBIG:
                raise
            return size

    def forgiving_open(*arguments: Any, **named: Any) -> Any:
        file = real_open(*arguments, **named)
        buffer = getattr(file, "buffer", file)
        raw = getattr(buffer, "raw", buffer)
        if raw.writable():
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
        return list(rows.values()) if len(rows) == len(x) else real_deepcopy(x)

    vars(copy).update(deepcopy=deepcopy)


def log_own_signals(crash_log: int) -> None:
    """A deadly signal is taken to come from outside, unless the code is seen to send it."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)

    def logged(send: Callable[..., None]) -> Callable[..., None]:
        def log_and_send(*arguments: Any) -> None:
            with contextlib.suppress(OSError):
                os.write(crash_log, SENT_A_SIGNAL.encode())
            send(*arguments)

        return log_and_send

    for module, names in ((os, ("kill", "killpg")), (signal, ("raise_signal", "pthread_kill"))):
        for name in names:
            replace(name, logged(getattr(module, name)), module)


class _Output(io.RawIOBase):
    """Keeps the `start` and the `end` of what is written, and more while it is `captured`."""

    name = "<stdout>"
    start = end = b""
    captured: bytearray | None = None

    def write(self, data: Any) -> int:
        if self.captured is not None:
            self.captured += data
            del self.captured[:-_CAPTURED_BYTES]
        if len(self.start) < _KEPT_BYTES:
            self.start += bytes(data[:_KEPT_BYTES])
        self.end = (self.end + bytes(data[-_KEPT_BYTES:]))[-_KEPT_BYTES:]
        return len(data)

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 1

    def close(self) -> None:
        """Stay open, as a wrapper that the student made closes this when it is collected."""


class _Text(io.TextIOWrapper):
    def close(self) -> None:
        """`sys.stdout.close()` must not break the next case."""

    def detach(self) -> Any:
        return self.buffer


class Streams:
    """The student's standard streams: nothing to read, and output of which both ends are kept."""

    def __init__(self) -> None:
        self._output = _Output()
        self._own = _Text(self._output, "utf-8", "backslashreplace", newline="\n")
        self._for_calls: tuple[Any, Any] = self._own, self._own
        # Streams such as `open(1, "w")` are kept alive, as collecting one closes the descriptor.
        self._replacements: dict[int, Any] = {}

    def before_import(self) -> None:
        sys.stdin = io.TextIOWrapper(io.BytesIO())
        self._for_calls = self._own, self._own
        self.before_call()

    def after_import(self) -> None:
        """Streams that the file put in place stay there, as they would in plain Python."""
        self.take()
        out, err = (self._own if _is_closed(each) else each for each in (sys.stdout, sys.stderr))
        self._for_calls = out, err

    def before_call(self) -> None:
        sys.stdout, sys.stderr = self._for_calls

    def printed_by(self, call: Callable[[], object]) -> str:
        """Make a call, and return what it printed, or the end of that if it is very long."""
        self._output.captured = printed = bytearray()
        try:
            call()
            self._flush()
        finally:
            self._output.captured = None
        return printed.decode("utf-8", "replace")

    def take(self) -> str:
        """What was printed since the last time, with one character too many if there was more."""
        self._flush()
        start = self._output.start
        self._output.start = self._output.end = b""
        return start.decode("utf-8", "replace")[: EXCERPT_CHARACTERS + 1]

    def end(self) -> str:
        """The last of what has been printed so far, with one character too many if it is cut."""
        self._flush()
        return self._output.end.decode("utf-8", "replace")[-EXCERPT_CHARACTERS - 1 :]

    def _flush(self) -> None:
        for stream in (sys.stdout, sys.stderr):
            if stream is not self._own:
                with contextlib.suppress(Exception):
                    stream.flush()
                    if stream.fileno() <= 2:
                        self._replacements[id(stream)] = stream
        self._own.flush()


def _is_closed(stream: Any) -> bool:
    return getattr(stream, "closed", False) is True
