"""The keys of assignment.toml. Each task kind adds its own to `TaskSettings`."""

from __future__ import annotations

import re
from typing import Annotated, Any, ClassVar

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, field_validator

from grader.suite import Reveal
from grader.text import listing

Points = Annotated[float, Field(ge=0, le=1e6)]
Seconds = Annotated[float, Field(gt=0, le=600)]


def _shaped(pattern: str, wanted: str) -> AfterValidator:
    def check(text: str) -> str:
        if not re.fullmatch(pattern, text):
            raise ValueError(f"use {wanted}")
        return text

    return AfterValidator(check)


Name = Annotated[str, _shaped(r"\w[\w .-]{0,79}", "up to 80 letters, digits, spaces, . _ and -")]
Identifier = Annotated[str, _shaped(r"[^\W\d]\w*", "a Python name, with no dots or brackets")]
PythonFile = Annotated[str, _shaped(r"[^\W\d][\w-]*\.py", 'a file name such as "search.py"')]


class Section(BaseModel):
    model_config = ConfigDict(
        extra="forbid", frozen=True, strict=True, allow_inf_nan=False, defer_build=True
    )


class LimitSettings(Section):
    """A key left out under [tasks.limits] comes from [limits], and else from `Limits`."""

    cpu_seconds: Seconds | None = None
    cpu_seconds_after_timeout: Seconds | None = None
    load_cpu_seconds: Seconds | None = None
    memory_mb: Annotated[int, Field(ge=256, le=65536)] | None = None


class TaskSettings(Section):
    # What this kind can give points for, in the order in which feedback takes them.
    criteria: ClassVar[tuple[str, ...]] = ()

    name: Name
    kind: str
    file: PythonFile
    function: Identifier | None = None
    points: dict[str, Points]
    limits: LimitSettings = Field(default_factory=LimitSettings)
    caps: dict[str, Points] = Field(default_factory=dict)

    @field_validator("points")
    @classmethod
    def _known_criteria(cls, points: dict[str, float]) -> dict[str, float]:
        choices = listing([f"`{name}`" for name in cls.criteria], "or")
        for name in points:
            if name not in cls.criteria:
                raise ValueError(f"`{name}` is not a criterion of this kind of task; use {choices}")
        if not any(points.values()):
            raise ValueError(f"give some points to {choices}")
        return {name: points[name] for name in cls.criteria if points.get(name)}

    def options(self) -> dict[str, Any]:
        """The kind's own keys, as plain data."""
        return self.model_dump(mode="json", exclude=set(TaskSettings.model_fields))


class AssignmentSettings(Section):
    name: Name | None = None
    title: str | None = None
    reveal: Reveal = "hints"
    cases_per_student: bool = False
    packages: list[Identifier] = Field(default_factory=list)
    limits: LimitSettings = Field(default_factory=LimitSettings)
    tasks: list[dict[str, Any]] = Field(min_length=1)

    @field_validator("packages")
    @classmethod
    def _hold_no_answers(cls, packages: list[str]) -> list[str]:
        if {"grader", "reference"} & set(packages):
            raise ValueError("remove `grader` and `reference`, which hold the answers")
        return packages
