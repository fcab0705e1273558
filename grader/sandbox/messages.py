"""Reading what a child says. Student code can say anything, so nothing is taken on trust."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass
from typing import Any, TypeVar

from grader.sandbox.child.wire import EXCERPT_CHARACTERS
from grader.suite import Outcome, Run
from grader.text import clip, printable

T = TypeVar("T")

_DEEPEST = 210
_MOST_ITEMS = 20
_decode = json.JSONDecoder().decode


class Garbled(ValueError):
    """No honest child sends this."""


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


@dataclass(frozen=True)
class Loaded:
    attempted: bool = False
    unreadable: LoadProblem | None = None
    problems: tuple[LoadProblem, ...] = ()


def parse(payload: bytes) -> dict[str, Any]:
    try:
        message = _decode(payload.decode("ascii"))
    except (ValueError, RecursionError) as error:
        raise Garbled from error
    # Only a long message can be nested deeply or hold a number too large for a float.
    if len(payload) > _DEEPEST:
        _check_bounds(message)
    return _typed(message, dict)


def _check_bounds(message: Any) -> None:
    level = [message]
    for _ in range(_DEEPEST):
        if any(isinstance(item, int) and abs(item) >= 1 << 256 for item in level):
            raise Garbled
        level = [
            inner
            for item in level
            if isinstance(item, list | dict)
            for inner in (item.values() if isinstance(item, dict) else item)
        ]
        if not level:
            return
    raise Garbled


def _typed(value: Any, kind: type[T]) -> T:
    if not isinstance(value, kind):
        raise Garbled
    return value


def _text(value: Any, length: int) -> str:
    return clip(printable(_typed(value, str)[: length + 1]), length)


def to_run(message: dict[str, Any], reads: tuple[int, ...]) -> Run:
    output = _text(message["output"], EXCERPT_CHARACTERS) if "output" in message else ""
    if "answer" in message:
        return Run(Outcome.RETURNED, message["answer"], reads, output)
    if "memory" in message:
        return Run(Outcome.MEMORY, None, reads, output)
    error = _typed(message.get("error"), dict)
    frames = []
    for frame in _typed(error.get("frames"), list)[:_MOST_ITEMS]:
        if len(_typed(frame, list)) != 3:
            raise Garbled
        frames.append((_text(frame[0], 200), _typed(frame[1], int), _text(frame[2], 100)))
    kind, text = _text(error.get("type"), 100), _text(error.get("text"), 500)
    return Run(Outcome.RAISED, None, reads, output, kind, text, tuple(frames))


def to_loaded(message: dict[str, Any], file: str) -> Loaded:
    notes = _typed(message.get("notes"), list)[:_MOST_ITEMS]
    problems = tuple(_problem(note, file) for note in notes)
    if "unreadable" in message:
        return Loaded(False, _problem(message["unreadable"], file), problems)
    return Loaded(message.get("defined") is True and message.get("stub") is False, None, problems)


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


def frames_at_death(last_words: str, folder: str) -> tuple[tuple[str, int, str], ...]:
    """The student's innermost frames in a `faulthandler` dump, outermost first."""
    found = re.findall(rf'File "{re.escape(folder)}/(.+?)", line (\d{{1,7}}) in (\S+)', last_words)
    frames = dict.fromkeys((_text(f, 200), int(line), _text(name, 100)) for f, line, name in found)
    return tuple(frames)[3::-1]
