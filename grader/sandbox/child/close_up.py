"""Watching one call closely, to explain it. Nothing that is seen here bears on a score."""

from __future__ import annotations

import _thread
import contextlib
import os
import sys
from collections import Counter, deque
from collections.abc import Callable, Iterable, Sequence
from time import monotonic
from traceback import walk_stack
from types import FrameType
from typing import Any

from grader.sandbox.child import clock

Stack = list[tuple[FrameType, int]]

# Each look waits for a 16th of the time so far, so 12 of them cover the latest half of it.
_LOOKS_KEPT, _PAUSE_SHARE, _SHORTEST_PAUSE_SECONDS = 12, 16, 0.01


class CloseUp:
    """While it is entered, a thread tells the worker where the call is and what it has printed,
    as a call that is killed can say nothing afterwards."""

    def __init__(
        self,
        folder: str,
        output_end: Callable[[], str],
        tell: Callable[[dict[str, Any]], None],
    ) -> None:
        self._folder, self._output_end, self._tell = folder, output_end, tell
        self._looks: deque[Stack] = deque(maxlen=_LOOKS_KEPT)
        self._calling, self._looking = _thread.allocate_lock(), _thread.allocate_lock()

    def __enter__(self) -> CloseUp:
        self._calling.acquire()
        self._looking.acquire()
        try:
            _thread.start_new_thread(self._keep_looking, ())
        except RuntimeError:
            self._looking.release()
        return self

    def __exit__(self, *exception: object) -> None:
        self._calling.release()
        with self._looking:
            self._looks.clear()

    def glimpse(self, stacks: Sequence[Stack]) -> dict[str, Any]:
        """`frames` lead to the line that was seen most. `stuck` are the lines that were seen of
        the innermost call which never returned."""
        busiest = Counter(self._place(*stack[-1]) for stack in stacks).most_common(1)[0][0]
        busy = next(stack for stack in stacks if self._place(*stack[-1]) == busiest)
        held = [
            level
            for level in zip(*stacks, strict=False)
            if all(frame is level[0][0] for frame, _ in level)
        ]
        return {
            "frames": list(dict.fromkeys(self._place(*each) for each in busy[::-1]))[3::-1],
            "stuck": sorted({self._place(*each) for each in held[-1]}) if held else [],
            "output": self._output_end(),
        }

    def own(self, frames: Iterable[tuple[FrameType, int]]) -> Stack:
        return [
            (frame, line or frame.f_code.co_firstlineno)
            for frame, line in frames
            if frame.f_code.co_filename.startswith(self._folder)
        ]

    def _place(self, frame: FrameType, line: int) -> tuple[str, int, str]:
        file = frame.f_code.co_filename[len(self._folder) + 1 :].replace(os.sep, "/")
        return file[:200], line, frame.f_code.co_name[:100]

    def _keep_looking(self) -> None:
        started, told = monotonic(), None
        clock.own_threads += 1
        with contextlib.suppress(Exception):
            while not self._calling.acquire(
                timeout=max(_SHORTEST_PAUSE_SECONDS, (monotonic() - started) / _PAUSE_SHARE)
            ):
                # Where the student has started a thread, the first one only waits for it.
                threads = sys._current_frames().values()
                if stack := next(filter(None, (self.own(walk_stack(f)) for f in threads)), None):
                    self._looks.append(stack[::-1])
                    # Saying the same again would hide from the worker that the call is asleep.
                    if (glimpse := self.glimpse(self._looks)) != told:
                        self._tell(told := glimpse)
        clock.own_threads -= 1
        self._looking.release()
