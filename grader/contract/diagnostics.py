"""Diagnostic cases: small public cases on which a student's code is compared with the models.

They name a mistake and supply its example, and bear on a score only through a cap.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, MutableSequence, Sequence
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from grader.contract.judge import Behaviour
from grader.core.case import Case, Run

K = TypeVar("K", bound=Case)


class Shrinker(Generic[K]):
    """Makes a failing case smaller. By default it cannot."""

    def size(self, case: K) -> Any:
        """A sort key by which smaller cases come first."""
        return len(repr(case.visible))

    def simpler(self, case: K) -> Iterator[K]:
        """Cases strictly simpler than this one, the biggest step first."""
        return iter(())

    def disproving(self, case: K, run: Run) -> Iterator[K]:
        """Cases that look the same to this run, but where its unproven answer may be wrong."""
        return iter(())


class Column(NamedTuple):
    """The distinct behaviours on one case, and for each row the position of its own among them."""

    behaviours: list[Behaviour]
    choices: MutableSequence[int]


@dataclass(frozen=True)
class BehaviourTable:
    """A row for each wrong model, with its mistake's name, and a column for each diagnostic case.
    Methods take a case by its index."""

    cases: Sequence[Case]
    names: Sequence[str] = ()
    columns: Sequence[Column] = ()

    def column(self, index: int, rows: Collection[int] | None = None) -> Column:
        """The column is filled in for these rows at least. With no `rows`, it is for all."""
        return self.columns[index]

    def is_whole(self, index: int) -> bool:
        return True

    def behaviours(self, index: int, rows: Collection[int]) -> list[Behaviour]:
        """The distinct behaviours of these rows."""
        if not rows:
            return []
        behaviours, choices = self.column(index, rows)
        return [behaviours[choice] for choice in {choices[row] for row in rows}]

    def behaviour(self, row: int, index: int) -> Behaviour:
        return self.behaviours(index, [row])[0]


class Pair(NamedTuple):
    """A model with the mistakes of two rows of the table."""

    rows: tuple[int, int]
    run: Callable[[Case], Run]


class Diagnostics(Protocol):
    """A task's diagnostic cases. The kit has the table but no models, so it cannot shrink a case
    or combine two mistakes."""

    @property
    def cases(self) -> Sequence[Case]:
        """Smallest first."""

    @property
    def public_cases(self) -> Sequence[Case]: ...

    @property
    def spare_cases(self) -> Sequence[Case]:
        """Made as the hidden ones are, but from public dice, so that they can be shown."""

    @property
    def table(self) -> BehaviourTable: ...

    @property
    def shrinker(self) -> Shrinker[Any]: ...

    def run_row(self, row: int, case: Case) -> Run | None:
        """What a row's model does on any case. None where there are no models."""

    def pairs_with(self, rows: Iterable[int], count: int) -> Iterator[Pair]:
        """Pairs each of the first `count` forms of mistake in `rows` with every other form."""
