"""Deciding when a child that has not answered must be stopped, and when a submission's time is up.

Only CPU time and time spent asleep count against a student. Waiting for a busy machine does not.
"""

from __future__ import annotations

import sys
import time
from enum import Enum
from functools import cache
from math import inf

from grader.core.errors import GraderFault
from grader.sandbox.child import limits
from grader.sandbox.child.wire import MOST_QUESTIONS
from grader.sandbox.meters import Meter, Usage, checked_meter, linux_usage
from grader.sandbox.pipes import TICK_SECONDS

# The child's own timer should fire first, as it knows when each case began.
_CPU_MARGIN_SECONDS = 0.1
_WALL_FACTOR = 20
_WALL_MARGIN_SECONDS = 10
MOST_THREADS = 64
# Once a submission has been seen to sleep, it gets only this share of a meter's grace period.
_LATER_GRACE_SHARE = 0.1
# Right code has no need to wait, so a sleeper is stopped long before a slow search would be.
WAITING_SHARE = 0.1
# With less of a core than this, running out of clock time is the machine's doing.
_FAIR_SHARE_OF_A_CORE = 0.25
TOO_BUSY = "this machine was too busy to run the submission"


class Stop(Enum):
    CPU = "used more than its CPU time"
    ASLEEP = "slept or waited for longer than its time limit"
    WAITED = "was waiting, when the submission had no time left for that"
    DEADLINE = "was still running when the whole submission's time ran out"
    MEMORY = "used more than its memory"
    THREADS = f"started more than {MOST_THREADS} threads"
    SCRATCH = "wrote more to its folder than is allowed"
    QUESTIONS = f"asked more than {MOST_QUESTIONS:,} questions about one problem"
    GARBLED = "interfered with its connection to the grader"
    STARVED = "was given no CPU time by this machine"


class Deadline:
    """The time that one whole submission may take.

    seconds        counts the student's CPU time and time asleep, and never a busy machine
    clock_seconds  is for a platform that would end the grader itself after that long
    """

    def __init__(self, seconds: float | None = None, clock_seconds: float | None = None) -> None:
        self._seconds = inf if seconds is None else seconds
        self._clock_seconds = inf if clock_seconds is None else clock_seconds
        self._started, self._own_cpu_at_start = time.monotonic(), time.process_time()
        self._usable, self._clock_was_wasted = 1.0, False
        self.cpu_seconds = self.asleep_seconds = 0.0

    def refund(self) -> None:
        """For a second try: time that a fault of ours wasted is not the student's to pay."""
        self.cpu_seconds = self.asleep_seconds = 0.0
        self._clock_was_wasted = True

    def reserve(self, share: float) -> None:
        """Leave this share of the time for later, so that one slow task cannot cost the rest."""
        self._usable = 1 - share

    @property
    def spent(self) -> float:
        return self.cpu_seconds + self.asleep_seconds

    @property
    def allows_waiting(self) -> bool:
        return self.asleep_seconds <= WAITING_SHARE * self._seconds

    def has_passed(self) -> bool:
        spent, elapsed = self.spent, time.monotonic() - self._started
        if spent > self._usable * self._seconds:
            return True
        if elapsed <= self._usable * self._clock_seconds:
            return False
        if self._clock_was_wasted:
            raise GraderFault("a first try failed, and left too little time for a second")
        if spent + time.process_time() - self._own_cpu_at_start < _FAIR_SHARE_OF_A_CORE * elapsed:
            raise GraderFault(TOO_BUSY)
        return True


@cache
def system_meter() -> Meter | None:
    """This system's meter, if it can be trusted."""
    if sys.platform not in ("win32", "darwin"):
        return Meter(linux_usage)
    from grader.sandbox.native_meters import macos_meter, windows_meter

    return checked_meter(windows_meter if sys.platform == "win32" else macos_meter)


def usage(pid: int) -> Usage | None:
    """None where the system cannot say."""
    meter = system_meter()
    try:
        return meter.read(pid) if meter else None
    except Exception:
        return None


class Watch:
    """Watches one child, and charges its time to the submission's deadline."""

    def __init__(self, pid: int, folder: str, memory_mb: int, deadline: Deadline) -> None:
        self._pid, self._folder, self._memory_mb, self._deadline = pid, folder, memory_mb, deadline
        meter = system_meter()
        self._pause_seconds = meter.pause_seconds if meter else 0
        self._grace_seconds = meter.grace_seconds if meter else 0
        # What it took to start Python is not the student's.
        used = usage(pid)
        self._last_cpu = used.cpu_seconds if used else 0.0
        self.next_check = self._next_reading = time.monotonic() + TICK_SECONDS
        self.begin(0)

    def begin(self, cpu_seconds: float) -> None:
        """Start on a case, or on a top-level statement."""
        self._cpu_seconds, self._started = cpu_seconds, time.monotonic()
        self._first_cpu: float | None = None
        self._silent_seconds = self._still_seconds = self._asleep_seconds = 0.0
        self._readings = self._idle_readings = 0
        self._was_over = False

    def check(self, silent: bool) -> Stop | None:
        """`silent` means that the child said nothing, and was owed nothing, for a whole tick."""
        if limits.overflows(self._folder):
            return Stop.SCRATCH
        if self._deadline.has_passed():
            return Stop.DEADLINE
        self._silent_seconds = self._silent_seconds + TICK_SECONDS if silent else 0
        now = time.monotonic()
        if now >= self._next_reading or self._was_over:
            self._next_reading = now + self._pause_seconds
            if (used := usage(self._pid)) and (stop := self._judge(used)):
                return stop
        self.next_check = time.monotonic() + TICK_SECONDS
        if now - self._started > _WALL_FACTOR * self._cpu_seconds + _WALL_MARGIN_SECONDS:
            mostly_idle = self._readings > _WALL_FACTOR and 2 * self._idle_readings > self._readings
            return Stop.ASLEEP if mostly_idle else Stop.STARVED
        return None

    def _judge(self, used: Usage) -> Stop | None:
        if self._charge_sleep(used) and not self._deadline.allows_waiting:
            return Stop.WAITED
        self._deadline.cpu_seconds += used.cpu_seconds - self._last_cpu
        self._last_cpu = used.cpu_seconds
        if used.resident_mb > self._memory_mb:
            return Stop.MEMORY
        if used.threads > MOST_THREADS:
            return Stop.THREADS
        if self._was_over:
            return Stop.CPU
        if self._first_cpu is None:
            self._first_cpu = used.cpu_seconds
        # Not stopped yet: while the worker waited for a core, the child may have finished this
        # case and spent the time on later ones. If so, its message is read before the next check.
        spent = used.cpu_seconds - self._first_cpu
        self._was_over = spent > self._cpu_seconds + _CPU_MARGIN_SECONDS
        return Stop.ASLEEP if self._asleep_seconds > self._cpu_seconds else None

    def _charge_sleep(self, used: Usage) -> float:
        """Charge the time that the child has slept since the last charge, and return it."""
        silent_seconds, self._silent_seconds = self._silent_seconds, 0
        self._readings += 1
        if silent_seconds and used.runnable is False:
            self._idle_readings += 1
        still = silent_seconds and not used.runnable and used.cpu_seconds == self._last_cpu
        self._still_seconds = self._still_seconds + silent_seconds if still else 0
        grace_share = _LATER_GRACE_SHARE if self._deadline.asleep_seconds else 1
        if self._still_seconds <= grace_share * self._grace_seconds:
            return 0
        slept, self._still_seconds = self._still_seconds, 0
        self._asleep_seconds += slept
        self._deadline.asleep_seconds += slept
        return slept
