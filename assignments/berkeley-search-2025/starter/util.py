"""Small helpers that the files of a Berkeley project may import."""

from __future__ import annotations

import heapq
import importlib
import random
from collections.abc import Callable, Mapping, Sequence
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
    return abs(xy1[0] - xy2[0]) + abs(xy1[1] - xy2[1])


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
        self.list: Any = []

    def push(self, item: Any) -> None:
        self.list.append(item)

    def pop(self) -> Any:
        return self.list.pop()

    def isEmpty(self) -> bool:
        return not self.list


class Queue(Stack):
    def push(self, item: Any) -> None:
        self.list.insert(0, item)


class PriorityQueue:
    """The lowest priority comes out first, and among equals the first that went in."""

    def __init__(self) -> None:
        self.heap: list[tuple[Any, int, Any]] = []
        self.count = 0

    def push(self, item: Any, priority: Any) -> None:
        heapq.heappush(self.heap, (priority, self.count, item))
        self.count += 1

    def pop(self) -> Any:
        return heapq.heappop(self.heap)[-1]

    def isEmpty(self) -> bool:
        return not self.heap

    def update(self, item: Any, priority: Any) -> None:
        """Lower the priority of an equal item that is waiting. If there is none, push this one."""
        place = next((at for at, entry in enumerate(self.heap) if entry[2] == item), None)
        if place is None:
            PriorityQueue.push(self, item, priority)
        elif priority < self.heap[place][0]:
            self.heap[place] = priority, self.heap[place][1], item
            heapq.heapify(self.heap)


class PriorityQueueWithFunction(PriorityQueue):
    def __init__(self, priorityFunction: Callable[[Any], Any]) -> None:
        super().__init__()
        self.priorityFunction = priorityFunction

    def push(self, item: Any) -> None:  # type: ignore[override]
        super().push(item, self.priorityFunction(item))
