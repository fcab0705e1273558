"""Sampling the stack of a traced call, so that one which is killed can still be explained."""

from __future__ import annotations

import _thread
import contextlib
import sys
from collections import Counter, deque
from collections.abc import Callable, Iterable, Sequence
from time import monotonic
from traceback import walk_stack, walk_tb
from types import FrameType
from typing import Any

from grader.sandbox.child import clock
from grader.sandbox.child.plain import place_of

Stack = list[tuple[FrameType, int]]

# Each sample waits for a 16th of the time so far, so 12 of them cover the latest half of it.
_SAMPLES_KEPT, _PAUSE_SHARE, _SHORTEST_PAUSE_SECONDS = 12, 16, 0.01
_FRAMES_SHOWN, _LONGEST_START_SECONDS = 4, 0.5


class StackSampler:
    """While it is entered, a thread tells the worker where the call is and what it has printed,
    as a call that is killed can say nothing afterwards."""

    def __init__(
        self,
        folder: str,
        output_end: Callable[[], str],
        send: Callable[[dict[str, Any]], None],
    ) -> None:
        self._folder, self._output_end, self._send = folder, output_end, send

        self._stacks: deque[Stack] = deque(maxlen=_SAMPLES_KEPT)
        self._calling, self._sampling = _thread.allocate_lock(), _thread.allocate_lock()

    def __enter__(self) -> StackSampler:
        self._calling.acquire()
        begun = _thread.allocate_lock()
        begun.acquire()
        with contextlib.suppress(RuntimeError):
            _thread.start_new_thread(self._keep_sampling, (begun,))
            # Once the call has filled the memory, a thread could not begin.
            begun.acquire(timeout=_LONGEST_START_SECONDS)
        return self

    def __exit__(self, *exception: object) -> None:
        self._calling.release()
        with self._sampling:
            self._stacks.clear()

    def report_error(self, error: BaseException) -> None:
        """Send a sample of where an exception was raised."""
        if stack := self._own(walk_tb(error.__traceback__)):
            self._send(self._summary([stack]))

    def _summary(self, stacks: Sequence[Stack]) -> dict[str, Any]:
        """`frames` lead to the line that was seen most. `stuck` are the lines that were seen of
        the innermost call which never returned."""
        busiest = Counter(self._place(stack[-1]) for stack in stacks).most_common(1)[0][0]
        busy = next(stack for stack in stacks if self._place(stack[-1]) == busiest)
        innermost_first = list(dict.fromkeys(map(self._place, reversed(busy))))
        never_returned = [
            level
            for level in zip(*stacks, strict=False)
            if all(frame is level[0][0] for frame, _ in level)
        ]
        return {
            "frames": innermost_first[:_FRAMES_SHOWN][::-1],
            "stuck": sorted(set(map(self._place, never_returned[-1]))) if never_returned else [],
            "output": self._output_end(),
        }

    def _own(self, frames: Iterable[tuple[FrameType, int]]) -> Stack:
        return [
            (frame, line or frame.f_code.co_firstlineno)
            for frame, line in frames
            if frame.f_code.co_filename.startswith(self._folder)
        ]

    def _place(self, entry: tuple[FrameType, int]) -> tuple[str, int, str]:
        return place_of(*entry, self._folder)

    def _running_stack(self) -> Stack:
        """The stack of the newest thread that is in the student's code, outermost first. Where
        the student has started a thread, the main one only waits for it."""
        for frame in sys._current_frames().values():
            if stack := self._own(walk_stack(frame)):
                return stack[::-1]
        return []

    def _keep_sampling(self, begun: _thread.LockType) -> None:
        started, sent = monotonic(), None
        clock.own_threads += 1
        self._sampling.acquire()
        begun.release()
        with contextlib.suppress(Exception):
            while not self._calling.acquire(
                timeout=max(_SHORTEST_PAUSE_SECONDS, (monotonic() - started) / _PAUSE_SHARE)
            ):
                if stack := self._running_stack():
                    self._stacks.append(stack)
                    # Sending the same again would hide from the worker that the call is asleep.
                    if (summary := self._summary(self._stacks)) != sent:
                        self._send(summary)
                        sent = summary
        clock.own_threads -= 1
        self._sampling.release()
