"""Running a solution as a script, and noting what each of its functions is first called with.

This runs in the sandbox. Values travel as [tag, content], so that a tuple stays one.
"""

from __future__ import annotations

import sys
from collections import deque
from collections.abc import Iterable, Mapping
from contextlib import suppress
from itertools import islice
from types import FrameType, FunctionType
from typing import Any

from grader.contract import running
from grader.contract.convention import Convention
from grader.sandbox.child.world import World

# Whatever a demo asks for gets this, which is a fair size for a board.
_TYPED = [4] * 40
# A top-level statement is stopped after this many calls and returns.
_MOST_EVENTS = 60_000
_DEEPEST, _WIDEST, _MOST_ITEMS, _MOST_CALLS = 8, 100, 1200, 30
_CONTAINERS = (tuple, list, set, deque)


class _TooLong(BaseException):
    pass


def _encoded(value: Any) -> Any:
    room = _MOST_ITEMS

    def encode(value: Any, depth: int) -> Any:
        nonlocal room
        room -= 1
        if value is None or type(value) in (bool, int, float, str):
            return value[:200] if type(value) is str else value
        if depth > _DEEPEST or room < 0:
            return ["unknown", None]
        if isinstance(value, dict):
            pairs = islice(value.items(), _WIDEST)
            return ["dict", [[encode(each, depth + 1) for each in pair] for pair in pairs]]
        if kind := next((each for each in _CONTAINERS if isinstance(value, each)), None):
            return [kind.__name__, [encode(item, depth + 1) for item in islice(value, _WIDEST)]]
        if type(value).__module__ == "numpy" and hasattr(value, "tolist"):
            return ["array", encode(value.tolist(), depth)]
        if isinstance(value, FunctionType):
            return ["function", value.__name__]
        if type(value).__module__ == "__main__" and hasattr(value, "__dict__"):
            return ["object", [type(value).__name__, encode(vars(value), depth + 1)]]
        return ["unknown", None]

    return encode(value, 0)


def _values(names: Iterable[str], variables: Mapping[str, Any]) -> list[Any]:
    return [[name, _encoded(variables[name])] for name in names if name in variables]


class DemoConvention(Convention[Any]):
    """A case's visible part names the globals to note. The answer has each function's first call,
    as its name, its line, its arguments and those globals. The last is for the end of the file."""

    def call(self, function: Any, world: World) -> Any:
        seen: dict[Any, Any] = {}
        names: dict[str, Any] = {"__name__": "__main__", "__file__": world.file}
        events = 0

        def note(frame: FrameType, event: str, _: Any) -> None:
            nonlocal events
            if (events := events + 1) > _MOST_EVENTS:
                raise _TooLong
            code = frame.f_code
            is_own = code.co_filename == world.file and not code.co_name.startswith("<")
            if event == "call" and is_own and code not in seen and len(seen) < _MOST_CALLS:
                given = _values(code.co_varnames[: code.co_argcount], frame.f_locals)
                seen[code] = [
                    code.co_name,
                    code.co_firstlineno,
                    given,
                    _values(world.visible, names),
                ]

        def run() -> None:
            nonlocal events
            for statement in running.unguarded(world.statements):
                code, events = running.compiled(statement, world.file), 0
                with suppress(BaseException):
                    sys.setprofile(note)
                    exec(code, names)
                sys.setprofile(None)

        running.typing(_TYPED, run)
        return [*seen.values(), ["", 0, [], _values(world.visible, names)]]
