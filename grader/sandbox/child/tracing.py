"""Tracing one call, in order to explain it. Nothing that is seen here bears on a score."""

from __future__ import annotations

import _thread
import contextlib
import linecache
import re
import sys
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dis import get_instructions, opmap
from functools import lru_cache
from itertools import pairwise
from time import monotonic
from traceback import walk_stack, walk_tb
from types import CodeType, FrameType, FunctionType, ModuleType
from typing import Any

from grader.core.case import Clue, MadeCall
from grader.sandbox.child import clock
from grader.sandbox.child.lookup import folded_name
from grader.sandbox.child.plain import place_of, written_out

Stack = list[tuple[FrameType, int]]

# Each sample waits for a 16th of the time so far, so 12 of them cover the latest half of it.
_SAMPLES_KEPT, _PAUSE_SHARE, _SHORTEST_PAUSE_SECONDS = 12, 16, 0.01
_FRAMES_SHOWN = 4
# Following calls takes time, which counts against the limit.
_MOST_EVENTS = 30_000
_MOST_SIGHTINGS, _MOST_CALLS, _MOST_CHANGES = 200, 40, 5
_LONGEST_TEXT, _LARGEST_COMPARED = 300, 1000
_GENERATOR = 0x20
_RETURNS = ("RETURN_VALUE", "RETURN_CONST")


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
        self._sampling.acquire()
        try:
            _thread.start_new_thread(self._keep_sampling, ())
        except RuntimeError:
            self._sampling.release()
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

    def _keep_sampling(self) -> None:
        started, sent = monotonic(), None
        clock.own_threads += 1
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


class Tracer:
    """While it is entered, collects what `Run.clues` and `Run.read_contexts` say of a call.

    watched  a pattern for the name of each parameter whose value is noted
    graded   the name of the function that the task is about
    made     see `Run.made`
    """

    def __init__(
        self, folder: str, module: ModuleType, watched: Sequence[str], graded: str
    ) -> None:
        self._folder, self._module, self._watched = folder, module, watched
        self._graded, self.made = folded_name(graded), MadeCall()
        self._outermost: FrameType | None = None
        self._sightings: dict[int, Any] = {}
        self._calls: list[Clue] = []
        self._fell_off: list[Clue] = []
        self._events = 0

    def __enter__(self) -> Tracer:
        self._before = dict(_lasting_state(self._module))
        sys.setprofile(self._follow)
        return self

    def __exit__(self, *exception: object) -> None:
        sys.setprofile(None)

    def noting(self, read: Callable[[int], float]) -> Callable[[int], float]:
        """Wrap `read`, to note the watched parameters when a position is first read."""

        def read_and_note(position: int) -> float:
            if position not in self._sightings and len(self._sightings) < _MOST_SIGHTINGS:
                frames = (frame for frame, _ in walk_stack(sys._getframe()) if self._is_own(frame))
                seen = ((frame.f_code.co_name, self._variables(frame)) for frame in frames)
                self._sightings[position] = next((each for each in seen if each[1]), None)
            return read(position)

        return read_and_note if self._watched else read

    def report(self, answer: Any) -> dict[str, Any]:
        read_contexts = [[position, *seen] for position, seen in self._sightings.items() if seen]
        try:
            text = re.sub(r" at 0x[0-9A-Fa-f]+", "", repr(answer)[:_LONGEST_TEXT])
        except Exception:
            text = ""
        return {"text": text, "read_contexts": read_contexts}

    def clues(self) -> list[Clue]:
        changed = [
            what for what, now in _lasting_state(self._module) if self._before.get(what) != now
        ]
        return [*self._fell_off, *changed[:_MOST_CHANGES], *self._calls]

    def _is_own(self, frame: FrameType) -> bool:
        return frame.f_code.co_filename.startswith(self._folder)

    def _follow(self, frame: FrameType, event: str, value: Any) -> None:
        self._events += 1
        if self._events > _MOST_EVENTS:
            sys.setprofile(None)
        elif event in ("call", "return") and self._is_own(frame):
            name = frame.f_code.co_name
            self._note_if_outermost(frame, event, value)
            if len(self._calls) < _MOST_CALLS and (variables := self._variables(frame)):
                self._calls.append(Clue(event, name, "", variables))
            if event == "return" and value is None and self._lacks_a_return(frame):
                kind = "falls off" if _returns_a_value(frame.f_code) else "never returns"
                self._fell_off = [Clue(kind, name)]

    def _note_if_outermost(self, frame: FrameType, event: str, value: Any) -> None:
        """Keeps the latest call from outside. One of the graded function outranks any other."""
        code = frame.f_code
        if event == "return" and frame is self._outermost:
            self._outermost = None
            if not code.co_flags & _GENERATOR:
                self.made = self.made._replace(returned=written_out(value))
        elif event == "call" and not (self._outermost or self._is_own(frame.f_back or frame)):
            was_graded = folded_name(self.made.text.partition("(")[0]) == self._graded
            is_graded = folded_name(code.co_name) == self._graded
            if is_graded or not (was_graded or code.co_name.startswith(("<", "__"))):
                names = [name for name in code.co_varnames[: code.co_argcount] if name != "self"]
                arguments = ", ".join(written_out(frame.f_locals.get(name)) for name in names)
                count = self.made.number + 1 if is_graded == was_graded else 1
                self._outermost, self.made = (
                    frame,
                    MadeCall(f"{code.co_name}({arguments})", "", count),
                )

    def _lacks_a_return(self, frame: FrameType) -> bool:
        """Whether the function has run off its end, and its caller wanted a value."""
        code, caller = frame.f_code, frame.f_back
        if code.co_name.startswith(("<", "__")) or code.co_flags & _GENERATOR or caller is None:
            return False
        if code.co_code[frame.f_lasti] not in map(opmap.get, _RETURNS):
            return False  # It is being left by an exception.
        line = linecache.getline(code.co_filename, frame.f_lineno).partition("#")[0]
        # The caller's next instruction. Some are followed by zeros, which are skipped.
        after = next(filter(None, caller.f_code.co_code[caller.f_lasti + 2 :: 2]), 0)
        return not re.search(r"\breturn\b", line) and after != opmap["POP_TOP"]

    def _variables(self, frame: FrameType) -> tuple[tuple[str, float], ...]:
        """The watched parameters with their values, if the frame has a number for each."""
        if not self._watched:
            return ()
        code, values = frame.f_code, frame.f_locals
        names = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
        numbers = [name for name in names if _is_number(values.get(name))]
        found = [
            next((name for name in numbers if re.fullmatch(pattern, name)), "")
            for pattern in self._watched
        ]
        return tuple((name, values[name]) for name in found) if all(found) else ()


def _is_number(value: Any) -> bool:
    return type(value) is float or (type(value) is int and abs(value) < 1 << 256)


@lru_cache(maxsize=64)
def _returns_a_value(code: CodeType) -> bool:
    for before, step in pairwise(get_instructions(code)):
        given = step if step.opname == "RETURN_CONST" else before
        if step.opname in _RETURNS and not ("CONST" in given.opname and given.argval is None):
            return True
    return False


def _lasting_state(module: ModuleType) -> Iterator[tuple[Clue, object]]:
    """Each place where a value can outlive a call, with something that changes when it does."""
    for name, value in list(vars(module).items()):
        with contextlib.suppress(Exception):
            if name.startswith("__"):
                continue
            if isinstance(value, type) and value.__module__ == module.__name__:
                for attribute, held in list(vars(value).items()):
                    yield from _state_of(Clue("attribute", attribute, name), held)
            else:
                yield from _state_of(Clue("global", name), value)


def _state_of(place: Clue, value: Any) -> Iterator[tuple[Clue, object]]:
    if isinstance(value, FunctionType):
        code, defaults = value.__code__, value.__defaults__ or ()
        named = zip(code.co_varnames[: code.co_argcount][::-1], defaults[::-1], strict=False)
        for name, default in (*named, *(value.__kwdefaults__ or {}).items()):
            yield Clue("default", name, place.name), _snapshot(default)
        for name, held in vars(value).items():
            yield Clue("attribute", name, place.name), _snapshot(held)
    elif hasattr(value, "cache_info"):
        yield Clue("cache", place.name), value.cache_info().currsize
    else:
        yield place, _snapshot(value)


def _snapshot(value: Any) -> object:
    if isinstance(value, list | dict | set | deque):
        return repr(value) if len(value) <= _LARGEST_COMPARED else len(value)
    return repr(value) if isinstance(value, int | float | str | None) else id(value)
