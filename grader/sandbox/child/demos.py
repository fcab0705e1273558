"""Stopping a student's top-level lines that only try their search out.

Such a line would fill a cache with the real evaluation's values, where the cases have others. Or it
would search a whole game, each time that the file is imported.
"""

from __future__ import annotations

import ast
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from types import CodeType, FrameType
from typing import Any

# Given the global variables of the function that is about to be called.
MayStop = Callable[[dict[str, Any]], bool]

_DEFINING = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)


class Stopped(BaseException):
    pass


def dispensable(statements: Sequence[tuple[ast.stmt, CodeType]]) -> set[ast.stmt]:
    """The statements that define nothing, and assign nothing that a function goes on to use."""
    defining = {
        node for node, _ in statements if any(isinstance(n, _DEFINING) for n in ast.walk(node))
    }
    needed = {name for node, code in statements if node in defining for name in names_in(code)}
    found = set()
    for node, code in reversed(statements):
        if node in defining or not needed.isdisjoint(assigned_by(node)):
            needed.update(names_in(code))
        else:
            found.add(node)
    return found


def names_in(code: CodeType) -> Iterator[str]:
    """The globals and attributes that it mentions, at any depth."""
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from names_in(constant)


def assigned_by(node: ast.stmt) -> set[str]:
    names = (each for each in ast.walk(node) if isinstance(each, ast.Name))
    return {name.id for name in names if isinstance(name.ctx, ast.Store)}


@contextmanager
def stopping_at(functions: Mapping[str, MayStop], folder: str) -> Iterator[None]:
    """Raises `Stopped` as soon as a function of the folder with one of these names is called, or
    else lets the line run to its end."""

    def on_call(frame: FrameType, *_: object) -> None:
        if frame.f_code.co_name in functions and frame.f_code.co_filename.startswith(folder):
            if functions[frame.f_code.co_name](frame.f_globals):
                raise Stopped
            sys.settrace(before)

    before = sys.gettrace()
    sys.settrace(on_call)
    try:
        yield
    finally:
        sys.settrace(before)
