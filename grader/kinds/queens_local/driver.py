"""As for small boards, but each board runs under a random seed of its own."""

from __future__ import annotations

import random
import sys
from collections.abc import Callable, Mapping, Sequence
from types import ModuleType
from typing import Any


def seed_of(n: int, fixed: Sequence[tuple[int, int]]) -> int:
    return sum(row * n + column for row, column in fixed)


def call(
    module: ModuleType, task: Mapping[str, Any], visible: Any, read: Callable[[int], float]
) -> Any:
    for generator in filter(None, (random, sys.modules.get("numpy.random"))):
        generator.seed(seed_of(*visible))
    return getattr(module, task["function"])(*visible)
