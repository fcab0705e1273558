"""The interface of the domains that have not moved to `Kind` yet."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any, ClassVar, TypeVar

from grader.contract.diagnostics import Shrinker
from grader.contract.kind import Kind, by_family, public_dice
from grader.contract.models import Model, Models
from grader.core.case import Case, Run
from grader.core.dice import Dice

S = TypeVar("S")


class Domain(Kind[S]):
    unmodelled_families: ClassVar[tuple[str, ...]] = ()

    def shrinker(self) -> Shrinker[Any]:
        shrinker = Shrinker[Any]()
        vars(shrinker).update(size=self.size, simpler=self.simpler, disproving=self.sharpened)
        return shrinker

    def models(self) -> Models[Any]:
        models = Models(self.task)
        vars(models).update(
            right=self.right_styles,
            wrong=self.mistakes,
            combined=self.together,
            right_program=self.right_program,
            unmodelled_families=self.unmodelled_families,
        )
        return models

    def public_dice(self) -> Dice:
        return public_dice(self.task)

    def right_program(self) -> str | None:
        return None

    def right_styles(self) -> Sequence[Model]:
        return ()

    def mistakes(self) -> Sequence[Model]:
        return ()

    def together(self, first: Model, second: Model) -> Callable[[Case], Run] | None:
        return None

    def size(self, case: Case) -> Any:
        return len(repr(case.visible))

    def simpler(self, case: Case) -> Iterator[Case]:
        return iter(())

    def sharpened(self, case: Case, run: Run) -> Iterator[Case]:
        return iter(())

    def probes_in(self, family: Sequence[Case]) -> Sequence[Case]:
        return sorted(family, key=self.size)[:3]

    def probes(self, public_cases: Sequence[Case]) -> Sequence[Case]:
        return [case for family in by_family(public_cases) for case in self.probes_in(family)]
