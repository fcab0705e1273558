"""One line on a terminal that says what is taking time. Standard library only, for the kit."""

from __future__ import annotations

import contextlib
import os
import sys
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

_QUIET_SECONDS = 1.0
_REDRAW_SECONDS = 0.2
_BAR, _LINE = 20, 79


@dataclass
class _Step:
    label: str
    total: int
    done: int = 0
    started: float = field(default_factory=time.monotonic)

    def advance(self) -> None:
        self.done += 1

    def __str__(self) -> str:
        seconds = time.monotonic() - self.started
        if not self.total:
            return f"{self.label}... {seconds:.0f} s"
        bar = "#" * (_BAR * self.done // self.total)
        left = f", {seconds * (self.total / self.done - 1):.0f} s left" if self.done else ""
        return f"{self.label} [{bar:.<{_BAR}}] {self.done}/{self.total}{left}"


_steps: list[_Step] = []


@contextlib.contextmanager
def progress(label: str, total: int = 0) -> Iterator[Callable[[], None]]:
    """Yields a function to call after each of `total` parts. When steps are nested, the innermost
    is shown. Nothing else should be printed meanwhile."""
    step, ended = _Step(label, total), threading.Event()
    thread = threading.Thread(target=_paint, args=(step, ended), daemon=True)
    _steps.append(step)
    if len(_steps) == 1 and sys.stderr and sys.stderr.isatty():
        thread.start()
    try:
        yield step.advance
    finally:
        ended.set()
        if thread.ident:
            thread.join()
        _steps.remove(step)


def _paint(outermost: _Step, ended: threading.Event) -> None:
    if not outermost.total and ended.wait(_QUIET_SECONDS):
        return
    # Not through `sys.stderr`, whose lock a worker that is forked meanwhile would inherit.
    with contextlib.suppress(OSError):
        while not ended.wait(_REDRAW_SECONDS):
            os.write(2, f"\r{_steps[-1]!s:<{_LINE}.{_LINE}}".encode())
        os.write(2, f"\r{outermost!s:.{_LINE}}\r{'':{_LINE}}\r".encode())
