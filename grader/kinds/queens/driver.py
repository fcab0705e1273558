"""Calls the student's function with a board size and the fixed queens."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from types import ModuleType
from typing import Any


def call(
    module: ModuleType, task: Mapping[str, Any], visible: Any, read: Callable[[int], float]
) -> Any:
    n, fixed = visible
    function = getattr(module, task["function"])
    # With nothing fixed, a function that takes only `n` can still earn those cases.
    return function(n, fixed) if fixed else function(n)
