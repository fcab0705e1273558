"""The keys of assignment.toml. Each task kind adds its own to `TaskSettings`."""

from __future__ import annotations

import re
from collections.abc import Collection
from datetime import date
from typing import Annotated, Any, ClassVar, Literal, get_args, get_origin

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, field_validator, model_validator

from grader.decisions.lateness import LatePolicy
from grader.decisions.times import parse_moment, zone_named
from grader.suite import Reveal
from grader.text import listing

Points = Annotated[float, Field(ge=0, le=1e6)]
Percent = Annotated[float, Field(ge=0, le=100)]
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


def _spelled_as(typed: Any, known: Collection[Any]) -> Any:
    """The known word that was typed in other letter case, or with - for _."""
    if not isinstance(typed, str) or typed in known:
        return typed
    spellings = (typed.strip().lower(), re.sub("[- ]", "_", typed.strip().lower()))
    return next((word for word in spellings if word in known), typed)


def _with_keys(table: Any, known: Collection[str]) -> Any:
    if not isinstance(table, dict):
        return table
    respelled = {_spelled_as(key, known): value for key, value in table.items()}
    # A key given in two spellings is left as typed, to be refused as unknown.
    return respelled if len(respelled) == len(table) else dict(table)


class Section(BaseModel):
    model_config = ConfigDict(
        extra="forbid", frozen=True, strict=True, allow_inf_nan=False, defer_build=True
    )

    @model_validator(mode="before")
    @classmethod
    def _in_any_letter_case(cls, table: Any) -> Any:
        table = _with_keys(table, cls.model_fields)
        for key, field in cls.model_fields.items():
            if get_origin(field.annotation) is Literal and isinstance(table, dict) and key in table:
                table[key] = _spelled_as(table[key], get_args(field.annotation))
        return table


class LateSettings(Section):
    due: str
    timezone: str = ""
    grace_minutes: Annotated[float, Field(ge=0, le=1e5)] = 0
    penalty_percent_per_day: Percent = 0
    max_penalty_percent: Percent = 100

    @field_validator("due", mode="before")
    @classmethod
    def _as_text(cls, due: Any) -> Any:
        return due.isoformat() if isinstance(due, date) else due

    @field_validator("timezone")
    @classmethod
    def _known_zone(cls, name: str) -> str:
        zone_named(name)
        return name

    @model_validator(mode="after")
    def _names_one_moment(self) -> LateSettings:
        self.policy()
        return self

    def policy(self) -> LatePolicy:
        try:
            due = parse_moment(self.due, zone_named(self.timezone) if self.timezone else None)
        except ValueError as error:
            raise ValueError(f"in `due`, {error}") from None
        return LatePolicy(due.isoformat(), **self.model_dump(exclude={"due"}))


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

    @field_validator("points", mode="before")
    @classmethod
    def _criteria_in_any_letter_case(cls, points: Any) -> Any:
        return _with_keys(points, cls.criteria)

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
    late: LateSettings | None = None
    tasks: list[dict[str, Any]] = Field(min_length=1)

    @field_validator("tasks")
    @classmethod
    def _common_keys(cls, tasks: list[dict[str, Any]]) -> list[dict[str, Any]]:
        return [_with_keys(table, TaskSettings.model_fields) for table in tasks]

    @field_validator("packages")
    @classmethod
    def _hold_no_answers(cls, packages: list[str]) -> list[str]:
        if {"grader", "reference"} & set(packages):
            raise ValueError("remove `grader` and `reference`, which hold the answers")
        return packages
