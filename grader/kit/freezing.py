"""Turning a suite into data that needs no solver and no model of a mistake."""

from __future__ import annotations

import io
import pickle
from dataclasses import replace
from types import FunctionType
from typing import Any

from grader.errors import InputError
from grader.kit.frozen import CARGO_FILE, Cargo, FrozenLadder, Table
from grader.suite import Behaviour, Case, Ladder, Suite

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

    def cargo(self, cargo: Cargo) -> dict[str, bytes]:
        """The files that `load_cargo` reads."""
        files, parts = {}, []
        for position, part in enumerate(cargo.suite.tasks):
            name = f"ladder-{position}.pickle"
            # A mistake's name matters only if students are told it, or if it caps a loss.
            named = cargo.suite.about.reveal == "hints" or bool(part.task.caps)
            files[name] = self._dumps(tabulate(part.ladder, with_models=named))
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


def tabulate(ladder: Ladder, *, with_models: bool = True) -> Table:
    """Models of one name that behave alike on every rung become one."""
    behaviours: list[Behaviour] = []
    positions: dict[str, int] = {}

    def position(behaviour: Behaviour) -> int:
        found = positions.setdefault(repr(behaviour), len(behaviours))
        if found == len(behaviours):
            behaviours.append(behaviour)
        return found

    rungs = range(len(ladder.rungs))
    models = dict.fromkeys(
        (name, tuple(position(ladder.model_behaviour(model, rung)) for rung in rungs))
        for model, name in enumerate(ladder.model_names if with_models else ())
    )
    choices = [[row[rung] for _, row in models] for rung in rungs]
    return Table(ladder.rungs, [name for name, _ in models], behaviours, choices)
