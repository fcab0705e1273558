"""Calls the student's function with a problem's arguments, through the instructor's adapter if
there is one."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cache
from types import ModuleType
from typing import Any


@cache
def _adapter(source: str) -> Callable[..., Any]:
    names: dict[str, Any] = {"__name__": "__main__"}
    exec(compile(source, "<adapter>", "exec", dont_inherit=True), names)
    adapter: Callable[..., Any] = names["call"]
    return adapter


def call(
    module: ModuleType, task: Mapping[str, Any], visible: Any, read: Callable[[int], float]
) -> Any:
    arguments, adapter = visible
    function = getattr(module, task["function"])
    return _adapter(adapter)(function, *arguments) if adapter else function(*arguments)
