"""Drawing random cases until every model has shown what it is."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import islice, product
from typing import Any

from grader.contract.domain import Model
from grader.contract.judge import Judge
from grader.core.case import Case

_MOST_ROUNDS = 200


def covering_cases(
    judge: Judge[Any],
    draw: Callable[[int, str], Case],
    families: Sequence[str],
    share: int,
    mistakes: Iterable[Model],
    readings: Sequence[Model] = (),
    exposures: int = 4,
) -> list[Case]:
    """`share` cases of each family from `draw(index, family)`, and more until each mistake fails
    `exposures`. `readings` are right in different ways, and each gets cases that only it fits."""
    drawn = cache(draw)

    @cache
    def exposes(model: Model, place: tuple[int, str]) -> bool:
        verdict = judge.verdict(drawn(*place), model.run(drawn(*place)))
        if model in readings:
            return not verdict.allows_excuses or any(m.reason for m in verdict.marks.values())
        return not all(mark.passed for mark in verdict.marks.values())

    def exposing(model: Model, rounds: int, names: Sequence[str]) -> Iterator[tuple[int, str]]:
        return (place for place in product(range(rounds), names) if exposes(model, place))

    kept = dict.fromkeys(product(range(share), families))
    for model in (*readings, *mistakes):
        kept |= dict.fromkeys(islice(exposing(model, _MOST_ROUNDS, families), exposures))
        for family in () if model in readings else families:
            kept |= dict.fromkeys(islice(exposing(model, 2 * share, [family]), 1))
    return [drawn(*place) for place in kept]
