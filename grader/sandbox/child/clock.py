"""The clock that a child's code reads: its own CPU time, plus the time that it chose to wait.

A busy machine does not move it, so code that watches the time does the same on any machine.
Timeouts and alarms follow the same clock, or code that mixes the two would never agree with itself.
"""

from __future__ import annotations

import _thread
import select
import selectors
import signal
import sys
import threading
import time
from collections.abc import Callable
from signal import raise_signal
from time import process_time, thread_time
from typing import Any

from grader.sandbox.child.surroundings import replace

# Sleeps are skipped, but a call that sleeps more often than this in a row is really waiting.
_SLEEPS_SKIPPED = 100_000
# Readings always differ, as code divides by the difference. This is the least `time.time` can show.
_SMALLEST_STEP = 2.5e-7
# A process that used less of a core than this during a wait had nothing to do.
_IDLE_SHARE = 0.02
_set_timer: Any = getattr(signal, "setitimer", None)

# How many of the running threads are the grader's.
own_threads = 0


class Clock:
    def __init__(self) -> None:
        self._waited, self._latest = -process_time(), 0.0
        self._alarm: float | None = None
        self._alarm_interval = 0.0

    def now(self) -> float:
        # While a CPU timer runs, Linux adds a thread's time to the process's only at each tick,
        # or when that thread asks for its own.
        thread_time()
        self._latest = max(process_time() + self._waited, self._latest + _SMALLEST_STEP)
        return self._latest

    def skip_to(self, moment: float) -> None:
        """Move the clock forward, ringing any alarm that falls due on the way."""
        while self._alarm is not None and self._alarm <= moment:
            self._move_to(self._alarm)
            self.ring()
        self._move_to(moment)
        if self._alarm is not None:
            self.set_alarm(max(self._alarm - self.now(), _SMALLEST_STEP), self._alarm_interval)

    def _move_to(self, moment: float) -> None:
        self._waited = max(self._waited, moment - process_time())

    def wait(
        self, attempt: Callable[[float], Any], seconds: float, ended: Callable[[Any], bool] = bool
    ) -> Any:
        """Repeat a real wait until it has `ended` or has taken `seconds` on this clock. On a busy
        machine that gives other threads all the time that they would have on an idle one."""
        end = self.now() + seconds
        while True:
            seconds = min(seconds, self.alarm()[0] or seconds)
            before, step_end = process_time(), self.now() + seconds
            if ended(outcome := attempt(seconds)):
                return outcome
            if process_time() - before < _IDLE_SHARE * seconds:
                self.skip_to(step_end)
            if (seconds := end - self.now()) <= 0:
                return outcome

    def set_alarm(self, seconds: float, interval: float = 0) -> tuple[float, float]:
        """As `signal.setitimer` does for the real clock."""
        before = self.alarm()
        self._alarm = self.now() + seconds if seconds else None
        self._alarm_interval = interval
        _set_timer(signal.ITIMER_VIRTUAL, seconds)
        return before

    def alarm(self) -> tuple[float, float]:
        """The time until the alarm and its interval, as `signal.getitimer` gives them."""
        if self._alarm is None:
            return 0.0, 0.0
        return max(self._alarm - self.now(), _SMALLEST_STEP), self._alarm_interval

    def ring(self, *signal_and_frame: object) -> None:
        self.set_alarm(self._alarm_interval, self._alarm_interval)
        raise_signal(signal.SIGALRM)


def install() -> None:
    """Once in each child, before any of the student's code."""
    clock = Clock()
    _replace_readings(clock)
    _replace_sleep(clock)
    _replace_thread_waits(clock)
    _replace_selects(clock)
    if _set_timer is not None:
        _replace_alarms(clock)


def _replace_readings(clock: Clock) -> None:
    def replace_reading(name: str) -> None:
        start, now = getattr(time, name)(), clock.now
        replace(name, lambda: start + now(), time)
        replace(f"{name}_ns", lambda: int(start * 1e9) + int(now() * 1e9), time)

    for name in ("time", "monotonic", "perf_counter"):
        replace_reading(name)
    # `timeit` keeps the timer that it found when it was imported, so it must be imported again.
    sys.modules.pop("timeit", None)


def _replace_sleep(clock: Clock) -> None:
    real_sleep, caller, repeats = time.sleep, None, 0

    def sleep(seconds: float, /) -> None:
        nonlocal caller, repeats
        frame = sys._getframe(1)
        repeats = repeats + 1 if frame is caller else 0
        caller = frame
        # Beside other threads, a sleep may be what gives them their time.
        if _thread._count() > own_threads or repeats > _SLEEPS_SKIPPED or seconds < 0:
            clock.wait(real_sleep, seconds)
        else:
            clock.skip_to(clock.now() + seconds)

    replace("sleep", sleep, time)


def _replace_thread_waits(clock: Clock) -> None:
    real_join = threading.Thread.join

    def join(self: threading.Thread, timeout: float | None = None) -> None:
        if timeout is None:
            return real_join(self)
        clock.wait(lambda left: real_join(self, left), timeout, lambda _: not self.is_alive())
        return None

    class Waiter:
        """The lock on which a condition waits, and so an event, a queue or a future."""

        def __init__(self) -> None:
            self._lock = _thread.allocate_lock()
            self.release = self._lock.release

        def acquire(self, blocking: bool = True, timeout: float = -1) -> bool:
            if timeout <= 0:
                return self._lock.acquire(blocking, timeout)
            return bool(clock.wait(lambda left: self._lock.acquire(blocking, left), timeout))

        __enter__ = acquire

        def __exit__(self, *exception: object) -> None:
            self.release()

    threading.Thread.join = join  # type: ignore[method-assign]
    vars(threading).update(_allocate_lock=Waiter)


def _replace_selects(clock: Clock) -> None:
    """asyncio waits in one of these until the clock says that its next timer is due."""
    real_select, real_selector = select.select, selectors.DefaultSelector.select

    def select_files(reading: Any, writing: Any, other: Any, timeout: float | None = None) -> Any:
        if not timeout:
            return real_select(reading, writing, other, timeout)
        return clock.wait(lambda left: real_select(reading, writing, other, left), timeout, any)

    def select_events(self: Any, timeout: float | None = None) -> Any:
        if not timeout:
            return real_selector(self, timeout)
        return clock.wait(lambda left: real_selector(self, left), timeout)

    replace("select", select_files, select)
    selectors.DefaultSelector.select = select_events  # type: ignore[method-assign]
    if sys.platform == "win32":
        import _overlapped

        real_status = _overlapped.GetQueuedCompletionStatus

        def status(port: int, milliseconds: int) -> Any:
            seconds = milliseconds / 1000
            return clock.wait(lambda left: real_status(port, round(1000 * left)), seconds)

        replace("GetQueuedCompletionStatus", status, _overlapped)


def _replace_alarms(clock: Clock) -> None:
    real_getitimer = signal.getitimer
    signal.signal(signal.SIGVTALRM, clock.ring)

    def setitimer(which: int, seconds: float, interval: float = 0, /) -> Any:
        if which == signal.ITIMER_REAL:
            return clock.set_alarm(seconds, interval)
        return _set_timer(which, seconds, interval)

    def getitimer(which: int, /) -> Any:
        return clock.alarm() if which == signal.ITIMER_REAL else real_getitimer(which)

    replace("setitimer", setitimer, signal)
    replace("getitimer", getitimer, signal)
    replace("alarm", lambda seconds: round(clock.set_alarm(seconds)[0]), signal)
