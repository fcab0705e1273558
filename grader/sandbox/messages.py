"""Reading what a child says. Student code can say anything, so nothing is taken on trust."""

from __future__ import annotations

import contextlib
import json
import re
from dataclasses import dataclass
from itertools import chain, starmap
from operator import index
from typing import Any, NamedTuple, TypeVar

from grader.core.case import AdapterFailure, Clue, Frame, MadeCall, Outcome, Run, Trace
from grader.core.recording import CallState, Moment, Recording, Value
from grader.core.text import clip, printable
from grader.sandbox.child import lookup
from grader.sandbox.child.wire import EXCERPT_CHARACTERS, QUESTION_BYTES

T = TypeVar("T")

_DEEPEST = 210
_MOST_ITEMS = 20
_FRAMES_AT_DEATH = 4
_LARGEST_VALUE, _MOST_MOMENTS = 5000, 2000

_decode = json.JSONDecoder().decode


class Garbled(ValueError):
    """The child sent something that the grader's own code there never sends."""


@dataclass(frozen=True)
class LoadProblem:
    """A top-level statement that was skipped, or a file that cannot be compiled.

    imports  the package that the statement imports, if it is an import
    binds    the names that it would have defined
    """

    file: str
    line: int
    error_type: str
    error_text: str
    imports: str = ""
    binds: tuple[str, ...] = ()

    @property
    def error_line(self) -> str:
        return ": ".join(filter(None, (self.error_type, self.error_text)))

    @property
    def is_syntax_error(self) -> bool:
        return self.error_type in ("SyntaxError", "IndentationError", "TabError")


class Repair(NamedTuple):
    """A typo that was repaired before the file ran. The kinds are listed in `child.parsing`."""

    file: str
    line: int
    kind: str


@dataclass(frozen=True)
class Loaded:
    """What became of importing a file and looking for one task's function in it.

    function  one of the states in `child.lookup`
    spelling  the name that the student gave it, if that differs or it is misplaced
    line      where it is defined, if the module lacks it all the same
    inside    the line of the statement that hides it, such as a class
    is_kept   whether the file is too slow to be imported afresh
    """

    function: str = lookup.BROKEN
    unreadable: LoadProblem | None = None
    problems: tuple[LoadProblem, ...] = ()
    repairs: tuple[Repair, ...] = ()
    spelling: str = ""
    line: int = 0
    inside: int = 0
    is_kept: bool = False

    @property
    def attempted(self) -> bool:
        return self.function == lookup.FOUND

    @property
    def is_defined(self) -> bool:
        return self.function in (lookup.FOUND, lookup.STUB)


def parse(payload: bytes) -> dict[str, Any]:
    return _typed(_json(payload), dict)


def to_question(payload: bytes) -> tuple[str, Any]:
    """The task whose stand-in is asked, or "", and the question with tuples for its sequences."""
    match _json(payload):
        case [str(whom), question] if len(payload) <= QUESTION_BYTES:
            return whom, _hashable(question)
    raise Garbled


def _hashable(value: Any) -> Any:
    if isinstance(value, dict):
        return tuple((tag, _hashable(content)) for tag, content in value.items())
    return tuple(map(_hashable, value)) if isinstance(value, list) else value


def _json(payload: bytes) -> Any:
    try:
        message = _decode(payload.decode("ascii"))
    except (ValueError, RecursionError) as error:
        raise Garbled from error
    # Only a long message can be nested deeply or hold a number too large for a float.
    if len(payload) > _DEEPEST:
        _check_bounds(message)
    return message


def _check_bounds(message: Any) -> None:
    level = [message]
    for _ in range(_DEEPEST):
        kinds = set(map(type, level))
        if int in kinds and max([abs(item) for item in level if type(item) is int]) >= 1 << 256:
            raise Garbled
        inner = [item for item in level if type(item) is list] if list in kinds else []
        if dict in kinds:
            inner += [list(item.values()) for item in level if type(item) is dict]
        level = list(chain.from_iterable(inner))
        if not level:
            return
    raise Garbled


def _typed(value: Any, kind: type[T]) -> T:
    if not isinstance(value, kind):
        raise Garbled
    return value


def _text(value: Any, length: int) -> str:
    return clip(printable(_typed(value, str)[: length + 1]), length)


def to_run(message: dict[str, Any], trace: Trace) -> Run:
    run = _ending(message, trace)
    if "opened" in message:
        opened = frozenset(_typed(each, int) for each in _typed(message["opened"], list))
        run = run._replace(opened=opened)
    if "clues" not in message:
        return run
    match message.get("made"):
        case [str(call), str(returned), int(number)]:
            run = run._replace(made=MadeCall(_text(call, 600), _text(returned, 300), number))
    if message.get("recording") is not None:
        run = run._replace(recording=_recording(_typed(message["recording"], dict)))
    return run._replace(clues=tuple(map(_clue, _typed(message["clues"], list)[:_MOST_ITEMS])))


def _ending(message: dict[str, Any], trace: Trace) -> Run:
    output = _text(message["output"], EXCERPT_CHARACTERS) if "output" in message else ""
    if "answer" in message:
        run = Run(Outcome.RETURNED, message["answer"], trace, output)
        return run._replace(answer_text=_text(message["text"], 300)) if "text" in message else run
    if "memory" in message:
        return Run(Outcome.MEMORY, None, trace, output)
    error = _typed(message.get("error"), dict)
    kind, text = _text(error.get("type"), 100), _text(error.get("text"), 500)
    run = Run(Outcome.RAISED, None, trace, output, kind, text, _frames(error.get("frames")))
    match message.get("adapter"):
        case [int(line), str(stage)]:
            return run._replace(adapter=AdapterFailure(line, _text(stage, 10)))
    return run


def _frames(frames: Any) -> tuple[Frame, ...]:
    return tuple(_located(frame, 100) for frame in _typed(frames, list)[:_MOST_ITEMS])


def _located(triple: Any, length: int) -> tuple[str, int, str]:
    """A file, a line, and a name of at most `length` characters."""
    match triple:
        case [str(file), int(line), str(name)]:
            return _text(file, 200), line, _text(name, length)
    raise Garbled


def _clue(clue: Any) -> Clue:
    match clue:
        case [kind, name, owner]:
            return Clue(_text(kind, 20), _text(name, 60), _text(owner, 60))
    raise Garbled


def _recording(sent: dict[str, Any]) -> Recording:
    values: list[Value] = []
    sizes: list[int] = []

    def call_state(number: int, file: str, line: int, function: str, held: Any) -> CallState:
        variables = tuple((_text(name, 60), values[at]) for name, at in held[: 2 * _MOST_ITEMS])
        return CallState(index(number), *_located([file, line, function], 100), variables)

    def moment(kind: str, subject: int, stack: Any, call: int, lines_run: int) -> Moment:
        calls = tuple(starmap(call_state, stack[:_MOST_ITEMS]))
        return Moment(_text(kind, 20), values[subject], calls, index(call), index(lines_run))

    try:
        for label, *parts in sent["values"]:
            # A few values that each hold the last one twice would be endless to compare.
            sizes.append(1 + sum(sizes[at] for at in parts))
            if sizes[-1] > _LARGEST_VALUE:
                raise Garbled
            values.append(Value(_text(label, 100), tuple(values[at] for at in parts)))
        files = [_text(file, 200) for file in sent["files"]]
        return Recording(
            list(starmap(moment, sent["moments"][:_MOST_MOMENTS])),
            [(index(call), files[at], index(line)) for call, at, line in sent["lines"]],
            sent["whole"] is True,
            tuple(map(index, sent.get("expression", [])[:4])),
            tuple(_text(name, 60) for name in sent.get("attributes", [])[:100]),
        )
    except (LookupError, TypeError, ValueError) as error:
        raise Garbled from error


def with_stack_sample(run: Run, sample: bytes) -> Run:
    """For a run that died, add its last known position and the end of its output."""
    with contextlib.suppress(Garbled):
        seen = parse(sample)
        output = _typed(seen.get("output"), str)
        if len(output) > EXCERPT_CHARACTERS:
            output = "…" + output[1 - EXCERPT_CHARACTERS :]
        return run._replace(
            output=printable(output),
            frames=_frames(seen.get("frames")),
            stuck=_frames(seen.get("stuck")),
        )
    return run


def to_loaded(message: dict[str, Any], file: str) -> Loaded:
    notes = _typed(message.get("notes"), list)[:_MOST_ITEMS]
    problems = tuple(_problem(note, file) for note in notes)
    if "unreadable" in message:
        return Loaded(unreadable=_problem(message["unreadable"], file), problems=problems)
    repairs = _typed(message.get("repairs"), list)[:_MOST_ITEMS]
    return Loaded(
        _text(message.get("function"), 20),
        None,
        problems,
        tuple(Repair(*_located(each, 20)) for each in repairs),
        _text(message.get("spelling", ""), 100),
        _typed(message.get("line", 0), int),
        _typed(message.get("inside", 0), int),
        message.get("kept") is True,
    )


def _problem(note: Any, file: str) -> LoadProblem:
    binds = _typed(_typed(note, dict).get("binds", []), list)[:_MOST_ITEMS]
    return LoadProblem(
        _text(note.get("file", file), 200),
        _typed(note.get("line", 0), int),
        _text(note.get("type"), 100),
        _text(note.get("text"), 500),
        _text(note.get("imports", ""), 100),
        tuple(_text(name, 100) for name in binds),
    )


def frames_at_death(crash_log: str, folder: str) -> tuple[Frame, ...]:
    """The student's innermost frames in a `faulthandler` dump, outermost first."""
    found = re.findall(rf'File "{re.escape(folder)}/(.+?)", line (\d{{1,7}}) in (\S+)', crash_log)
    frames = dict.fromkeys((_text(f, 200), int(line), _text(name, 100)) for f, line, name in found)
    return tuple(reversed(list(frames)[:_FRAMES_AT_DEATH]))
