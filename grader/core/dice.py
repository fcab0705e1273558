"""Seeded random numbers, which give the same cases on every platform and Python version."""

from __future__ import annotations

import hashlib
import random
from collections.abc import Sequence
from typing import TypeVar

T = TypeVar("T")


class Dice:
    """Built on `Random.random` alone: Python promises to keep no other method's sequence."""

    def __init__(self, seed: str) -> None:
        self._digest = hashlib.sha256(seed.encode("utf-8", "surrogatepass"))
        self.fraction = random.Random(int.from_bytes(self._digest.digest(), "big")).random

    def split(self, label: object) -> Dice:
        """Independent dice, so that one case reveals nothing about another."""
        return Dice(f"{self._digest.hexdigest()}/{label}")

    def between(self, low: int, high: int) -> int:
        """A whole number from `low` to `high`, both included."""
        return low + int(self.fraction() * (high - low + 1))

    def chance(self, probability: float) -> bool:
        return self.fraction() < probability

    def pick(self, items: Sequence[T]) -> T:
        return items[int(self.fraction() * len(items))]

    def shuffled(self, items: Sequence[T]) -> list[T]:
        return sorted(items, key=lambda _: self.fraction())
