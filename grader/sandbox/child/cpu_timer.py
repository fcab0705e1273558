"""The timer that ends a child which has used its CPU time. Windows has none."""

from __future__ import annotations

import faulthandler
import signal
from collections.abc import Callable
from signal import raise_signal
from time import process_time, thread_time

# Bound now, because student code may replace what the modules hold.
_set_timer: Callable[..., object] | None = getattr(signal, "setitimer", None)
_CPU_TIMER = getattr(signal, "ITIMER_PROF", 0)
_SHORTEST_SECONDS = 0.001


class CpuTimer:
    """The signal's default action kills; an exception could be swallowed by a bare `except:`."""

    def __init__(self) -> None:
        self._crash_log: int | None = None
        self._is_exact = False
        self._end: float | None = None

    def report_to(self, crash_log: int) -> None:
        """It is told where the student's code was when the limit ended it."""
        self._crash_log = crash_log
        faulthandler.register(signal.SIGPROF, crash_log, all_threads=False, chain=True)

    def limit(self, seconds: float) -> None:
        """From now on. With 0 there is no limit."""
        if self._is_exact:
            self._end = _cpu_seconds() + seconds if seconds else None
        if _set_timer is not None:
            _set_timer(_CPU_TIMER, seconds)

    def make_exact(self) -> None:
        """For code that may use all of its time. The system's timer charges a whole tick to
        whichever process it finds running, so on a busy machine it can ring early.

        The check is made in Python, so a long call into C is left for the worker to stop."""
        if self._crash_log is not None and not self._is_exact:
            self._is_exact = True
            faulthandler.unregister(signal.SIGPROF)
            signal.signal(signal.SIGPROF, self._ring)

    def _ring(self, *signal_and_frame: object) -> None:
        assert _set_timer is not None and self._crash_log is not None
        if self._end is None:
            return
        if (left := self._end - _cpu_seconds()) > 0:
            _set_timer(_CPU_TIMER, max(left, _SHORTEST_SECONDS))
            return
        faulthandler.dump_traceback(self._crash_log, all_threads=False)
        signal.signal(signal.SIGPROF, signal.SIG_DFL)
        raise_signal(signal.SIGPROF)


def _cpu_seconds() -> float:
    thread_time()  # This brings the process's count up to date. See `Clock.now`.
    return process_time()
