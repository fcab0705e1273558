"""Turning a suite into data that needs no solver and no model of a mistake."""

from __future__ import annotations

import pickle
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from grader.contract.diagnostics import BehaviourTable
from grader.contract.suite import Suite, TaskSuite
from grader.core.errors import InputError
from grader.kit.frozen import CARGO_FILE, Cargo, FrozenDiagnostics
from grader.sandbox.parcels import parcel_of


class Freezer:
    """`modules` gathers every module that reading the frozen data will import."""

    def __init__(self) -> None:
        self.modules: set[str] = set()

    def cargo(self, cargo: Cargo, tables: Sequence[BehaviourTable]) -> dict[str, bytes]:
        """The files that `load_cargo` reads. The cargo's cases must be the public ones."""
        files, parts = {}, []
        for position, part in enumerate(cargo.suite.tasks):
            name = f"diagnostics-{position}.pickle"
            files[name] = self._dumps(tables[position])
            diagnostics = FrozenDiagnostics(name, part.cases)
            parts.append(
                replace(part, diagnostics=diagnostics, losses_of=_losses(part).__getitem__)
            )
        suite = replace(cargo.suite, tasks=parts, solution={})
        files[CARGO_FILE] = self._dumps(replace(cargo, suite=suite))
        return files

    def cases(self, suite: Suite) -> bytes:
        parts = [(part.task, part.cases, _losses(part)) for part in suite.tasks]
        return self._dumps((suite.about, suite.remarks, parts, suite.locked, suite.test_modules))

    def _dumps(self, value: Any) -> bytes:
        try:
            parcel = parcel_of(value)
        except (pickle.PicklingError, AttributeError, TypeError) as error:
            raise InputError(
                f"this assignment's cases or judges cannot be stored ({error}); "
                "keep only plain data in them"
            ) from None
        self.modules |= parcel.modules
        return parcel.pickled


def _losses(part: TaskSuite) -> dict[str, list[tuple[str, str]]]:
    return {mistake: sorted(part.losses_of(mistake)) for mistake in part.task.caps}
