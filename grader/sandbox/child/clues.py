"""Signs of two mistakes that any Python can have: a missing `return`, and state that lasts."""

from __future__ import annotations

import contextlib
import linecache
import re
from collections import deque
from collections.abc import Iterator
from dis import get_instructions, opmap
from functools import lru_cache
from itertools import pairwise
from types import CodeType, FrameType, FunctionType, ModuleType
from typing import Any

from grader.core.case import Clue

_LARGEST_COMPARED = 1000
_RETURNS = ("RETURN_VALUE", "RETURN_CONST")


def is_returning(frame: FrameType) -> bool:
    """For a frame that is being left, which a `yield` or an exception also does."""
    return frame.f_code.co_code[frame.f_lasti] in map(opmap.get, _RETURNS)


def missing_return(frame: FrameType) -> Clue | None:
    """For a function that returns None: whether it ran off its end, and a value was wanted."""
    code, caller = frame.f_code, frame.f_back
    if code.co_name.startswith("__") or caller is None:
        return None
    line = linecache.getline(code.co_filename, frame.f_lineno).partition("#")[0]
    # The caller's next instruction. Some are followed by zeros, which are skipped.
    after = next(filter(None, caller.f_code.co_code[caller.f_lasti + 2 :: 2]), 0)
    if re.search(r"\breturn\b", line) or after == opmap["POP_TOP"]:
        return None
    return Clue("falls off" if _returns_a_value(code) else "never returns", code.co_name)


@lru_cache(maxsize=64)
def _returns_a_value(code: CodeType) -> bool:
    for before, step in pairwise(get_instructions(code)):
        given = step if step.opname == "RETURN_CONST" else before
        if step.opname in _RETURNS and not ("CONST" in given.opname and given.argval is None):
            return True
    return False


def lasting_state(module: ModuleType) -> Iterator[tuple[Clue, object]]:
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
