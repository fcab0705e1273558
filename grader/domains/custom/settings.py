"""The keys of a `kind = "custom"` task in assignment.toml: files that lie beside it."""

from __future__ import annotations

from dataclasses import dataclass

from grader.core.tasks import Settings


@dataclass(frozen=True)
class CustomSettings(Settings):
    """Without `problems` there are only `own_cases`. Without `checker`, an answer must equal what
    is expected."""

    problems: str = ""
    checker: str = ""
