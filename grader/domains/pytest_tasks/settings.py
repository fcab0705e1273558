"""The keys of a `kind = "pytest"` task in assignment.toml. Paths are relative to its folder."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from grader.core.tasks import Settings


@dataclass(frozen=True)
class PytestSettings(Settings):
    finds_points = True

    tests: Sequence[str] = ()
    hidden_tests: Sequence[str] = ()
    data: Sequence[str] | None = None
    hidden_data: Sequence[str] = ()
    # What students hand in beside the task's `file`.
    other_files: Sequence[str] = ()

    @classmethod
    def defaults(cls, table: Mapping[str, Any]) -> Mapping[str, Any]:
        return {"points": {}}
