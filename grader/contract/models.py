"""Models: imagined students' functions, right or wrong, that run inside the grader.

They test an assignment's cases in `grader verify`, and put a name to a student's mistake.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import islice, product
from typing import Any, Generic, TypeVar

from grader.contract.judge import Judge
from grader.core.case import Case, Run
from grader.core.tasks import Task

S = TypeVar("S")

_MOST_ROUNDS = 200


@dataclass(frozen=True)
class Model:
    """
    name   the `Mistake` that it makes, or the style in which it is right
    usual  wrong under this task's rules, so `verify` requires the cases to catch it. Other
           forms of the mistake only help to name a failure, and may be harmless
    form   the change that puts the mistake into right code, for `Models.combined`
    style  that right code. Only models of one style are combined
    """

    name: str
    run: Callable[[Case], Run]
    usual: bool = True
    form: Any = None
    style: Hashable = None

    def run_each(self, cases: Sequence[Case]) -> list[Run]:
        return [self.run(case) for case in cases]


class Models(Generic[S]):
    """A task's models. By default there are none."""

    # Families that the models do not really run, where any mistake may therefore show.
    unmodelled_families: tuple[str, ...] = ()

    def __init__(self, task: Task[S]) -> None:
        self.task, self.settings = task, task.settings

    def right(self) -> Sequence[Model]:
        """Ways of being right that this task's rules permit."""
        return ()

    def wrong(self) -> Sequence[Model]:
        return ()

    def combined(self, first: Model, second: Model) -> Callable[[Case], Run] | None:
        """A function that makes both mistakes, if there can be one."""
        return None

    def right_program(self) -> str | None:
        """For `verify` to run in the sandbox: a student's file that defines `right`, which is the
        task's function, or its class where the convention builds one."""
        return None


def forms_of(
    mistakes: Iterable[tuple[Any, ...]],
    run: Callable[[Any, Case], Run],
    unseen: Collection[str] = (),
) -> list[Model]:
    """A model for each (name, code), or (name, code, change, style) where `change(style)` made the
    code. The first of each name is the usual one, unless the task need not catch it (`unseen`)."""
    models, met = [], set(unseen)
    for name, code, *origin in mistakes:
        models.append(Model(name, partial(run, code), name not in met, *origin))
        met.add(name)
    return models


def both_changes(first: Model, second: Model) -> Any:
    """The code with the mistakes of two models from `forms_of`."""
    return second.form(first.form(first.style))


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
        case = drawn(*place)
        verdict = judge.assess(case, model.run(case)).verdict
        if model in readings:
            return not verdict.allows_excuses or any(m.reason for m in verdict.marks.values())
        return bool(verdict.failed)

    def exposing(model: Model, rounds: int, names: Sequence[str]) -> Iterator[tuple[int, str]]:
        return (place for place in product(range(rounds), names) if exposes(model, place))

    kept = dict.fromkeys(product(range(share), families))
    for model in (*readings, *mistakes):
        kept |= dict.fromkeys(islice(exposing(model, _MOST_ROUNDS, families), exposures))
        if model not in readings:
            for family in families:
                kept |= dict.fromkeys(islice(exposing(model, 2 * share, [family]), 1))
    return [drawn(*place) for place in kept]


def first_failed(judge: Judge[Any], model: Model, cases: Iterable[Case]) -> Case | None:
    return next((case for case in cases if judge.assess(case, model.run(case)).failed), None)
