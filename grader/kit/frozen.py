"""Reading the suite that `freezing` put into the archive from which this module runs."""

from __future__ import annotations

import pickle
import pkgutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

from grader.suite import Behaviour, Case, Run, Suite

DATA_FOLDER = "data"
CARGO_FILE = "cargo.pickle"
# Where an archive keeps the libraries that must be unpacked before the sandbox can use them.
CONFINING_FOLDER = "confining"


class Table(NamedTuple):
    """Model `m` behaves on rung `r` as `behaviours[r][choices[m][r]]`."""

    rungs: Sequence[Case]
    model_names: Sequence[str]
    behaviours: Sequence[Sequence[Behaviour]]
    choices: Sequence[Sequence[int]]


class FrozenLadder:
    """Only a task that fails pays for reading its table. Nothing is shrunk further, as making a
    new case takes a solver."""

    def __init__(self, table_file: str, public_cases: Sequence[Case]) -> None:
        self._table_file = table_file
        self.public_cases = public_cases

    @cached_property
    def _table(self) -> Table:
        table: Table = _load(self._table_file)
        return table

    @property
    def rungs(self) -> Sequence[Case]:
        return self._table.rungs

    @property
    def model_names(self) -> Sequence[str]:
        return self._table.model_names

    def model_behaviour(self, model: int, rung: int) -> Behaviour:
        return self._table.behaviours[rung][self._table.choices[model][rung]]

    def simpler(self, case: Case) -> Iterator[Case]:
        return iter(())

    def sharpened(self, case: Case, run: Run) -> Iterator[Case]:
        return iter(())


@dataclass(frozen=True)
class Cargo:
    """What an archive knows.

    suite             the public cases; hidden ones are never inside an archive
    python            the version that the real grading uses, where that is known
    allow_unconfined  whether hidden cases may be run on a machine that cannot protect files
    """

    suite: Suite
    python: tuple[int, int] | None = None
    allow_unconfined: bool = False


def load_cargo() -> Cargo:
    cargo: Cargo = _load(CARGO_FILE)
    return cargo


def with_cases(suite: Suite, frozen_cases: bytes) -> Suite:
    """The suite with other cases, from `Freezer.cases`. Its ladders stay public."""
    pairs = zip(suite.tasks, pickle.loads(frozen_cases), strict=True)
    return replace(suite, tasks=[replace(part, cases=cases) for part, cases in pairs])


def _load(name: str) -> Any:
    return pickle.loads(pkgutil.get_data(__package__, f"{DATA_FOLDER}/{name}") or b"")
