"""Following one call through the student's code, in order to explain it.

This is the one tracer, for every kind of task. See `grader.core.recording` for what it keeps. It
takes time that counts against the limit, so everything that it does is bounded.
"""

from __future__ import annotations

import contextlib
import linecache
import re
import sys
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping
from itertools import count, islice, zip_longest
from traceback import walk_stack, walk_tb
from types import FrameType, ModuleType
from typing import Any

from grader.core import recording
from grader.core.case import Clue, MadeCall
from grader.core.recording import ATTRIBUTE, CallState, Moment, Value
from grader.sandbox.child import clues
from grader.sandbox.child.lookup import folded_name
from grader.sandbox.child.plain import place_of
from grader.sandbox.child.values import ValueWriter, attributes_of, is_code
from grader.sandbox.child.world import STAND_IN, World

_MOST_EVENTS, _MOST_LINES, _MOST_PARTS = 30_000, 10_000, 40_000
# Of one kind of moment in one function: how many are kept, and how many of those have variables.
_MOST_MOMENTS, _MOST_WITH_VARIABLES = 400, 24
_MOST_IN_ALL = 1500
_CALLS_KEPT, _CALLS_WITH_VARIABLES, _MOST_VARIABLES = 6, 3, 24
_MOST_CLUES, _MOST_ATTRIBUTES, _LONGEST_TEXT = 5, 80, 300
_GENERATOR, _VARARGS = 0x20, 0x04
_LOOP = re.compile(r"\s*(while|for)\b")
_UNKNOWN = Value("")


class Tracer:
    """While it is entered, it follows the student's `files`, which lie in `folder`.

    graded  the name of the function that the task is about
    only    for an outline, its word; see `Traced`
    """

    def __init__(
        self, folder: str, files: Collection[str], module: ModuleType, graded: str, only: str
    ) -> None:
        self._only = only
        self._folder, self._files, self._module = folder, files, module
        self._graded, self._made = folded_name(graded), MadeCall()
        self._writer, self._counts = ValueWriter(), Counter[object]()
        self._moments: list[Moment] = []
        self._lines: list[tuple[int, str, int]] = []
        # By `id`, as keeping a frame would keep its variables alive.
        self._numbers: dict[int, int] = {}
        self._latest_lines: dict[int, int] = {}
        self._serials, self._events, self._is_whole = count(1), 0, True
        self._outermost: FrameType | None = None
        self._fell_off: Clue | None = None
        self._look: Callable[[], Any] = lambda: None
        self._state: Any = None
        self._details: dict[str, Any] = {}

    def __enter__(self) -> Tracer:
        self._before = dict(clues.lasting_state(self._module))
        sys.settrace(self._on_call)
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        self._is_whole &= sys.gettrace() is not None
        sys.settrace(None)
        if error is not None and not isinstance(error, MemoryError):
            with contextlib.suppress(Exception):
                self._note_error(error)
        elif error is None and (frame := self._outermost):
            # The tracer gave up before this call returned, but its frame still tells where it did.
            self._keep(recording.RETURN, _UNKNOWN, [(frame, frame.f_lineno)], is_last=True)
        self._outermost = None

    def around(self, world: World) -> World:
        """The same world, in which each question is noted."""
        opened: set[int] = set()

        def noting(ask: Callable[[Any], Any]) -> Callable[[Any], Any]:
            def note_and_ask(question: Any) -> Any:
                self._note_from_the_world(recording.QUESTION, question)
                return ask(question)

            return note_and_ask

        def note_move(position: int) -> None:
            if position not in opened:
                opened.add(position)
                self._note_from_the_world(recording.MOVE, position)
            world.opened(position)

        read, ask = noting(world.read), noting(world.ask)
        return world._replace(read=read, ask=ask, opened=note_move, watch=self._watch)

    def _watch(self, names: Mapping[Any, str], look: Callable[[], Any]) -> None:
        self._writer.use_names(names)
        self._look, self._state = look, look()

    def report(self) -> dict[str, Any]:
        now = clues.lasting_state(self._module)
        changed = [what for what, held in now if self._before.get(what) != held]
        return {
            "clues": [*filter(None, [self._fell_off]), *changed[:_MOST_CLUES]],
            "made": self._made,
            "recording": _encoded(self._moments, self._lines)
            | {"whole": self._is_whole, **self._details},
        }

    def _is_own(self, frame: FrameType) -> bool:
        return frame.f_code.co_filename in self._files

    def _on_call(self, frame: FrameType, event: str, value: Any) -> Any:
        self._events += 1
        if self._events > _MOST_EVENTS:
            sys.settrace(None)
        elif self._is_own(frame) or _is_stand_in(frame):
            if not _is_resumed(frame) or id(frame) not in self._numbers:
                self._numbers[id(frame)] = next(self._serials)
                self._latest_lines.pop(id(frame), None)
            if not self._is_skimmed(frame) or self._only in frame.f_code.co_name:
                frame.f_trace_lines = not self._is_skimmed(frame)
                return self._on_event(frame, event, value)
        return None

    def _is_skimmed(self, frame: FrameType) -> bool:
        code = frame.f_code
        return bool(self._only) and code.co_name not in code.co_names + code.co_freevars

    def _on_event(self, frame: FrameType, event: str, value: Any) -> Any:
        # An error here must not reach the student's code, even one for want of stack.
        with contextlib.suppress(Exception):
            if event == "line":
                self._on_line(frame)
            elif _is_function(frame) and event == "call" and not _is_resumed(frame):
                self._on_start(frame)
            elif _is_function(frame) and event == "return" and clues.is_returning(frame):
                self._on_return(frame, value)
            elif event == "return" and frame is self._outermost:
                self._outermost = None
        return self._on_event

    def _on_line(self, frame: FrameType) -> None:
        if len(self._lines) >= _MOST_LINES:
            self._is_whole = frame.f_trace_lines = False
        elif self._is_own(frame) and not _is_inline(frame):
            file, line, _ = place_of(frame, frame.f_lineno, self._folder)
            if not self._only:
                self._note_change(frame)
                self._note_pass(frame)
            self._latest_lines[id(frame)] = line
            self._lines.append((self._numbers[id(frame)], file, line))

    def _note_pass(self, frame: FrameType) -> None:
        line = frame.f_lineno
        has_jumped_back = line <= self._latest_lines.get(id(frame), 0)
        if has_jumped_back and _LOOP.match(linecache.getline(frame.f_code.co_filename, line)):
            self._keep(recording.LOOP, _UNKNOWN, walk_stack(frame))

    def _on_start(self, frame: FrameType) -> None:
        code, caller = frame.f_code, frame.f_back
        assert caller is not None
        self._note_change(caller)
        is_from_outside = not (self._outermost or self._is_own(caller))
        if not (is_from_outside or self._has_room(recording.CALL, code.co_name)):
            return
        size = code.co_argcount + code.co_kwonlyargcount + bool(code.co_flags & _VARARGS)
        names = [name for name in code.co_varnames[:size] if name != "self"]
        arguments = [self._writer.write(frame.f_locals.get(name)) for name in names]
        named = zip(map(Value, names), arguments, strict=True)
        call = Value(code.co_name, tuple(Value(ATTRIBUTE, pair) for pair in named))
        self._keep(recording.CALL, call, walk_stack(caller), frame)
        if is_from_outside and self._is_own(frame):
            self._note_outermost(frame, ", ".join(each.text(280) for each in arguments))

    def _note_outermost(self, frame: FrameType, arguments: str) -> None:
        """Keeps the latest call from outside. One of the graded function outranks any other."""
        name = frame.f_code.co_name
        was_graded = folded_name(self._made.text.partition("(")[0]) == self._graded
        is_graded = folded_name(name) == self._graded
        if is_graded or not (was_graded or name.startswith("__")):
            number = self._made.number + 1 if is_graded == was_graded else 1
            self._outermost, self._made = frame, MadeCall(f"{name}({arguments})", "", number)

    def _on_return(self, frame: FrameType, value: Any) -> None:
        self._note_change(frame)
        is_outermost = frame is self._outermost
        if is_outermost or self._has_room(recording.RETURN, frame.f_code.co_name):
            returned = _UNKNOWN if _is_generator(frame) else self._writer.write(value)
            is_last = is_outermost and self._made.number == 1
            self._keep(recording.RETURN, returned, walk_stack(frame), frame, is_last=is_last)
            if is_outermost:
                self._outermost, self._made = None, self._made._replace(returned=returned.text(280))
        if value is None and self._is_own(frame) and not _is_generator(frame):
            self._fell_off = clues.missing_return(frame) or self._fell_off

    def _note_change(self, frame: FrameType) -> None:
        """A change is seen only after the line that made it, which is this frame's latest."""
        if self._is_own(frame) and (state := self._look()) != self._state:
            self._state, (_, *callers) = state, walk_stack(frame)
            line = self._latest_lines.get(id(frame), frame.f_lineno)
            self._keep(recording.CHANGE, self._writer.write(state), [(frame, line), *callers])

    def _note_from_the_world(self, kind: str, subject: Any) -> None:
        """Outside a trace function, the work of noting would itself be traced."""
        following = sys.gettrace()
        sys.settrace(None)
        with contextlib.suppress(Exception):
            if self._has_room(kind, ""):
                self._keep(kind, self._writer.write(subject), walk_stack(sys._getframe()))
        sys.settrace(following)

    def _note_error(self, error: BaseException) -> None:
        frames = list(walk_tb(error.__traceback__))[::-1]
        self._keep(recording.RAISE, _UNKNOWN, frames, is_last=True)
        entry = error.__traceback__
        while entry:
            code = entry.tb_frame.f_code
            if self._is_own(entry.tb_frame) and hasattr(code, "co_positions"):
                line, last, column, end = next(
                    islice(code.co_positions(), entry.tb_lasti // 2, None)
                )
                self._details["expression"] = [line or 0, column or 0, last or 0, end or 0]
            entry = entry.tb_next
        if isinstance(error, AttributeError) and error.name:
            self._details["attributes"] = _public_names(error.obj)

    def _has_room(self, kind: str, function: str) -> bool:
        is_full = len(self._moments) >= _MOST_IN_ALL
        self._is_whole &= not is_full
        return not is_full and self._counts[kind, function] < _MOST_MOMENTS

    def _keep(
        self,
        kind: str,
        subject: Value,
        frames: Iterable[tuple[FrameType, int]],
        about: FrameType | None = None,
        *,
        is_last: bool = False,
    ) -> None:
        """`frames` are innermost first. `about` is the call that begins or ends."""
        function = about.f_code.co_name if about else ""
        seen = self._counts[kind, function]
        is_routine = kind in (recording.CALL, recording.RETURN, recording.LOOP)
        is_repeat = is_routine and seen >= _MOST_WITH_VARIABLES
        if not is_last and (not self._has_room(kind, function) or (is_repeat and not about)):
            return
        self._counts[kind, function] += 1
        with_variables = is_last or not (is_repeat or self._writer.parts_written > _MOST_PARTS)
        if self._only:
            with_variables &= about is not None and not self._is_skimmed(about)
        stack = self._stack(frames, _CALLS_WITH_VARIABLES if with_variables else 0)
        call = self._numbers.get(id(about), 0) if about or not stack else stack[-1].number
        self._moments.append(Moment(kind, subject, stack, call, len(self._lines)))

    def _stack(
        self, frames: Iterable[tuple[FrameType, int]], with_variables: int
    ) -> tuple[CallState, ...]:
        """A comprehension or a lambda is shown as part of the function that holds it."""
        calls: list[CallState] = []
        inline: list[tuple[FrameType, int]] = []
        own = [(frame, line) for frame, line in frames if self._is_own(frame)]
        for (frame, line), outer in zip_longest(own, own[1:]):
            inline.append((frame, line or frame.f_code.co_firstlineno))
            if _is_inline(frame) and outer and frame.f_code in outer[0].f_code.co_consts:
                continue
            variables: dict[str, Any] = {}
            for each, _ in reversed(inline) if len(calls) < with_variables else ():
                variables |= _variables_of(each)
            held = islice(variables.items(), _MOST_VARIABLES)
            written = tuple((name, self._writer.write(value)) for name, value in held)
            place = place_of(frame, inline[0][1], self._folder)
            calls.append(CallState(self._numbers.get(id(frame), 0), *place, written))
            inline = []
            if len(calls) == (2 if self._only else _CALLS_KEPT):
                break
        return tuple(reversed(calls))


def answer_text(answer: Any) -> str:
    try:
        return re.sub(r" at 0x[0-9A-Fa-f]+", "", repr(answer)[:_LONGEST_TEXT])
    except Exception:
        return ""


def _is_inline(frame: FrameType) -> bool:
    return frame.f_code.co_name.startswith("<") and frame.f_code.co_name != "<module>"


def _is_function(frame: FrameType) -> bool:
    return not frame.f_code.co_name.startswith("<")


def _is_generator(frame: FrameType) -> bool:
    return bool(frame.f_code.co_flags & _GENERATOR)


def _is_resumed(frame: FrameType) -> bool:
    """For a frame that is being entered."""
    return _is_generator(frame) and frame.f_lineno != frame.f_code.co_firstlineno


def _is_stand_in(frame: FrameType) -> bool:
    return frame.f_code.co_filename == STAND_IN and _is_function(frame)


def _variables_of(frame: FrameType) -> dict[str, Any]:
    """Its own, the attributes of `self`, and the globals that it mentions."""
    code, held = frame.f_code, dict(frame.f_locals)
    order = dict.fromkeys([*code.co_varnames, *held])
    found = {name: held[name] for name in order if name in held and name.isidentifier()}
    if "self" in found:
        attributes = attributes_of(found.pop("self"))
        found |= {f"self.{name}": value for name, value in attributes.items()}
    for name in code.co_names:
        if name in frame.f_globals:
            found.setdefault(name, frame.f_globals[name])
    return {name: each for name, each in found.items() if not (is_code(each) or "__" in name[:2])}


def _public_names(thing: Any) -> list[str]:
    """Those that can be called end in `()`."""
    is_namespace = issubclass(type(thing), type | ModuleType)
    names = dir(thing) if is_namespace else [*dir(type(thing)), *attributes_of(thing)]
    public = sorted({name for name in names if not name.startswith("_")})[:_MOST_ATTRIBUTES]
    owner = thing if is_namespace else type(thing)
    return [f"{name}()" if callable(getattr(owner, name, None)) else name for name in public]


def _encoded(moments: list[Moment], lines: list[tuple[int, str, int]]) -> dict[str, Any]:
    """Each distinct value is sent once, after its parts, and is then known by its position."""
    positions: dict[tuple[Any, ...], int] = {}
    files = {file: at for at, file in enumerate(dict.fromkeys(file for _, file, _ in lines))}

    def position(value: Value) -> int:
        return positions.setdefault((value.label, *map(position, value.parts)), len(positions))

    def call_state(call: CallState) -> list[Any]:
        return [*call[:4], [[name, position(value)] for name, value in call.variables]]

    encoded = [
        [kind, position(subject), list(map(call_state, stack)), call, lines_run]
        for kind, subject, stack, call, lines_run in moments
    ]
    numbers = [[call, files[file], line] for call, file, line in lines]
    return {"values": list(positions), "moments": encoded, "files": list(files), "lines": numbers}
