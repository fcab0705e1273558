"""Who plays whom. A meeting is a pair of games from one opening, with the sides swapped.

A small class plays all pairs. A large one plays a Swiss tournament, in which each round pairs
agents of like rating, as their games tell most. Its rounds grow as log n, so its games as n log n.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import combinations
from math import ceil, log2
from typing import NamedTuple

from grader.core.dice import Dice

LARGEST_ROUND_ROBIN = 32
FEWEST_GAMES = 40
_GAMES_PER_DOUBLING = 5.2
# Each rating is moved by up to this much before a round is paired. If only neighbours met, a lucky
# streak would never be corrected, and ratings would spread up to three times too far.
_BLUR = 350


class Meeting(NamedTuple):
    """`first` sorts before `second`. `number` counts their earlier meetings."""

    first: str
    second: str
    number: int


class Schedule:
    """`games` is the least that each agent should play, give or take a bye."""

    def __init__(self, agents: Sequence[str], games: int | None, dice: Dice) -> None:
        self._agents, self._dice = sorted(agents), dice
        count = len(agents)
        usual = max(FEWEST_GAMES, _GAMES_PER_DOUBLING * log2(count))
        self._rounds = ceil((games or usual) / 2)
        is_small = games is None and count <= LARGEST_ROUND_ROBIN
        self.is_all_pairs = is_small or count - 1 <= self._rounds
        self._repeats = ceil(self._rounds / (count - 1))

    @property
    def meetings(self) -> int:
        count = len(self._agents)
        if self.is_all_pairs:
            return self._repeats * count * (count - 1) // 2
        return self._rounds * (count // 2)

    def rounds(self, ratings: Callable[[], Mapping[str, float]]) -> Iterator[list[Meeting]]:
        """`ratings` is asked for once the earlier rounds have been played."""
        if self.is_all_pairs:
            pairs = list(combinations(self._agents, 2))
            yield [Meeting(*pair, number) for number in range(self._repeats) for pair in pairs]
            return
        met, byes = Counter[tuple[str, str]](), Counter[str]()
        for number in range(self._rounds):
            dice = self._dice.split(number)
            order = dice.shuffled(self._agents)
            if len(order) % 2:
                order.remove(resting := min(order, key=byes.__getitem__))
                byes[resting] += 1
            if number:
                rating = ratings()
                # Rounded, so that the pairing does not hang on one machine's last digits.
                order.sort(key=lambda agent: dice.between(-_BLUR, _BLUR) - round(rating[agent]))
            yield list(_neighbours(order, met))


def _neighbours(order: list[str], met: Counter[tuple[str, str]]) -> Iterator[Meeting]:
    """Each agent in turn meets the next one that it has met least often."""
    while order:
        agent = order.pop(0)
        pair = min(((min(agent, each), max(agent, each)) for each in order), key=met.__getitem__)
        order.remove(pair[0] if pair[1] == agent else pair[1])
        yield Meeting(*pair, met[pair])
        met[pair] += 1
