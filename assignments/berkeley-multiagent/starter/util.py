"""Small helpers that `multiAgents.py` may import. The grader always uses its own copy."""

from __future__ import annotations

import heapq
import importlib
import itertools
import random
from collections import deque
from collections.abc import Mapping, Sequence
from typing import Any


def raiseNotDefined() -> None:
    """Marks a method that is still to be written."""
    raise NotImplementedError


def lookup(name: str, namespace: Mapping[str, Any]) -> Any:
    """The object called `name` in the namespace, or the one that `module.name` refers to."""
    module, _, attribute = name.rpartition(".")
    if module:
        return getattr(namespace.get(module) or importlib.import_module(module), attribute)
    if name not in namespace:
        raise NameError(f"name {name!r} is not defined")
    return namespace[name]


def manhattanDistance(xy1: Sequence[float], xy2: Sequence[float]) -> float:
    return sum(abs(one - other) for one, other in zip(xy1, xy2, strict=True))


def flipCoin(p: float) -> bool:
    return random.random() < p


class Counter(dict[Any, Any]):
    """A dict in which a missing key counts as 0."""

    def __missing__(self, key: Any) -> Any:
        return self.setdefault(key, 0)

    def argMax(self) -> Any:
        return max(self, key=self.__getitem__, default=None)

    def sortedKeys(self) -> list[Any]:
        """Largest value first."""
        return sorted(self, key=self.__getitem__, reverse=True)

    def totalCount(self) -> Any:
        return sum(self.values())

    def normalize(self) -> None:
        if total := self.totalCount():
            self.update({key: value / total for key, value in self.items()})


class Stack:
    def __init__(self) -> None:
        self._items: deque[Any] = deque()

    def push(self, item: Any) -> None:
        self._items.append(item)

    def pop(self) -> Any:
        return self._items.pop()

    def isEmpty(self) -> bool:
        return not self._items


class Queue(Stack):
    def pop(self) -> Any:
        return self._items.popleft()


class PriorityQueue:
    """The lowest priority comes out first, and among equals the first that went in."""

    def __init__(self) -> None:
        self._heap: list[tuple[Any, int, Any]] = []
        self._arrivals = itertools.count()

    def push(self, item: Any, priority: Any) -> None:
        heapq.heappush(self._heap, (priority, next(self._arrivals), item))

    def pop(self) -> Any:
        return heapq.heappop(self._heap)[-1]

    def isEmpty(self) -> bool:
        return not self._heap
