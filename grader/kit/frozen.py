"""A suite stored in an archive, as data that needs no solver and no model of a mistake."""

from __future__ import annotations

import pickle
import pkgutil
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from grader.contract.diagnostics import BehaviourTable, Pair, Shrinker
from grader.contract.suite import Suite, TaskSuite
from grader.core.case import Case, Run
from grader.core.errors import InputError
from grader.sandbox.dependencies import pickle_of

DATA_FOLDER = "data"
_KIT_DATA_FILE = "kit.pickle"
# Where an archive keeps the libraries that must be unpacked before the sandbox can use them.
CONFINING_FOLDER = "confining"


class FrozenDiagnostics:
    """Diagnostics from a stored table, which is read only if its task fails. Shrinking a case and
    combining two mistakes both need a solver, so neither is done."""

    def __init__(self, table_file: str, public_cases: Sequence[Case]) -> None:
        self._table_file = table_file
        self.public_cases, self.spare_cases = public_cases, ()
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
class KitData:
    """What an archive holds about its assignment.

    suite             the public cases; hidden ones are never inside an archive
    python            the version that the real grading uses, where that is known
    allow_unconfined  whether hidden cases may be run on a machine that cannot protect files
    time_limit        the seconds after which the platform ends a run
    """

    suite: Suite
    python: tuple[int, int] | None = None
    allow_unconfined: bool = False
    time_limit: float | None = None


def load_kit_data() -> KitData:
    data: KitData = _load(_KIT_DATA_FILE)
    return data


def with_cases(suite: Suite, frozen_cases: bytes) -> Suite:
    """The suite with other cases, from `Freezer.cases`. The diagnostic cases do not change."""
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


class Freezer:
    """Pickles suites. `modules` collects every module that unpickling them will import."""

    def __init__(self) -> None:
        self.modules: set[str] = set()

    def kit_files(self, data: KitData, tables: Sequence[BehaviourTable]) -> dict[str, bytes]:
        """The files that `load_kit_data` reads. The suite's cases must be the public ones."""
        files, parts = {}, []
        for position, part in enumerate(data.suite.tasks):
            name = f"diagnostics-{position}.pickle"
            files[name] = self._dumps(tables[position])
            diagnostics = FrozenDiagnostics(name, part.cases)
            parts.append(
                replace(part, diagnostics=diagnostics, losses_of=_losses(part).__getitem__)
            )
        suite = replace(data.suite, tasks=parts, solution={})
        files[_KIT_DATA_FILE] = self._dumps(replace(data, suite=suite))
        return files

    def cases(self, suite: Suite) -> bytes:
        """The data that `with_cases` reads."""
        parts = [(part.task, part.cases, _losses(part)) for part in suite.tasks]
        return self._dumps((suite.about, suite.remarks, parts, suite.locked, suite.test_modules))

    def _dumps(self, value: Any) -> bytes:
        try:
            stored = pickle_of(value)
        except (pickle.PicklingError, AttributeError, TypeError) as error:
            raise InputError(
                f"this assignment's cases or judges cannot be stored ({error}); "
                "keep only plain data in them"
            ) from None
        self.modules |= stored.modules
        return stored.pickled


def _losses(part: TaskSuite) -> dict[str, list[tuple[str, str]]]:
    return {mistake: sorted(part.losses_of(mistake)) for mistake in part.task.caps}
