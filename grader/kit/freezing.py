"""Turning a suite into data that needs no solver and no model of a mistake."""

from __future__ import annotations

import io
import pickle
from collections.abc import Sequence
from dataclasses import replace
from types import FunctionType
from typing import Any

from grader.errors import InputError
from grader.kit.frozen import CARGO_FILE, Cargo, FrozenLadder, Table
from grader.suite import Case, Suite

# Fixed, so that whichever Python writes the data, every supported one reads it.
_PROTOCOL = 4


class _Pickler(pickle.Pickler):
    def __init__(self, file: io.BytesIO, modules: set[str]) -> None:
        super().__init__(file, _PROTOCOL)
        self._modules = modules

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, type | FunctionType):
            self._modules.add(value.__module__)
        if type(value) is Case:
            return Case, (value.family, value.visible, value.secret, value.expected)
        return NotImplemented


class Freezer:
    """`modules` gathers every module that reading the frozen data will import."""

    def __init__(self) -> None:
        self.modules: set[str] = set()

    def cargo(self, cargo: Cargo, tables: Sequence[Table]) -> dict[str, bytes]:
        """The files that `load_cargo` reads."""
        files, parts = {}, []
        for position, part in enumerate(cargo.suite.tasks):
            name = f"ladder-{position}.pickle"
            files[name] = self._dumps(tables[position])
            cases = part.ladder.public_cases
            parts.append(replace(part, cases=cases, ladder=FrozenLadder(name, cases)))
        files[CARGO_FILE] = self._dumps(replace(cargo, suite=replace(cargo.suite, tasks=parts)))
        return files

    def cases(self, suite: Suite) -> bytes:
        return self._dumps([part.cases for part in suite.tasks])

    def _dumps(self, value: Any) -> bytes:
        file = io.BytesIO()
        try:
            _Pickler(file, self.modules).dump(value)
        except (pickle.PicklingError, AttributeError, TypeError) as error:
            raise InputError(
                f"this assignment's cases or judges cannot be stored ({error}); "
                "keep only plain data in them"
            ) from None
        return file.getvalue()
