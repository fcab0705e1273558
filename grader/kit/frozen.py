"""Reading the suite that `freezing` put into the archive from which this module runs."""

from __future__ import annotations

import pickle
import pkgutil
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from grader.contract.diagnostics import BehaviourTable, Pair, Shrinker
from grader.contract.suite import Suite
from grader.core.case import Case, Run

DATA_FOLDER = "data"
CARGO_FILE = "cargo.pickle"
# Where an archive keeps the libraries that must be unpacked before the sandbox can use them.
CONFINING_FOLDER = "confining"


class FrozenDiagnostics:
    """Only a task that fails pays for reading its table. Nothing is shrunk further and no
    two models are put together, as either takes a solver."""

    def __init__(self, table_file: str, public_cases: Sequence[Case]) -> None:
        self._table_file = table_file
        self.public_cases = public_cases
        self.shrinker = Shrinker[Any]()

    @cached_property
    def table(self) -> BehaviourTable:
        table: BehaviourTable = _load(self._table_file)
        return table

    @property
    def cases(self) -> Sequence[Case]:
        return self.table.cases

    def run_row(self, row: int, case: Case) -> Run | None:
        return None

    def pairs_with(self, rows: Iterable[int], count: int) -> Iterator[Pair]:
        return iter(())


@dataclass(frozen=True)
class Cargo:
    """What an archive knows.

    suite             the public cases; hidden ones are never inside an archive
    python            the version that the real grading uses, where that is known
    allow_unconfined  whether hidden cases may be run on a machine that cannot protect files
    time_limit        the seconds after which the platform ends a run
    """

    suite: Suite
    python: tuple[int, int] | None = None
    allow_unconfined: bool = False
    time_limit: float | None = None


def load_cargo() -> Cargo:
    cargo: Cargo = _load(CARGO_FILE)
    return cargo


def with_cases(suite: Suite, frozen_cases: bytes) -> Suite:
    """The suite with other cases, from `Freezer.cases`. Its ladders stay public."""
    about, remarks, frozen, locked, modules = pickle.loads(frozen_cases)
    parts = [
        replace(part, task=task, cases=cases, losses_of=losses.__getitem__)
        for part, (task, cases, losses) in zip(suite.tasks, frozen, strict=True)
    ]
    return replace(
        suite, about=about, tasks=parts, remarks=remarks, locked=locked, test_modules=modules
    )


def _load(name: str) -> Any:
    return pickle.loads(pkgutil.get_data(__package__, f"{DATA_FOLDER}/{name}") or b"")
