"""assignment.toml: its keys, reading it as people type it, and saying what is wrong with it.

Each kind of task adds its own keys to those of `TaskSettings`.
"""

from __future__ import annotations

import dataclasses
import re
import sys
from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import date
from difflib import get_close_matches
from pathlib import Path
from types import GenericAlias
from typing import Annotated, Any, ClassVar, Literal, TypeVar, get_args, get_origin, get_type_hints

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    JsonValue,
    ValidationError,
    create_model,
    field_validator,
    model_validator,
)

from grader.core.decoding import read_text
from grader.core.errors import InputError
from grader.core.tasks import Call, Reveal, Settings
from grader.core.text import clip, listing
from grader.core.times import LatePolicy, parse_moment, zone_named

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

Points = Annotated[float, Field(ge=0, le=1e6)]
Percent = Annotated[float, Field(ge=0, le=100)]
Seconds = Annotated[float, Field(gt=0, le=600)]
# A string is an expression, and any other value stands for itself.
Python = Any
M = TypeVar("M", bound="Section")


def _shaped(pattern: str, wanted: str) -> AfterValidator:
    def check(text: str) -> str:
        if not re.fullmatch(pattern, text):
            raise ValueError(f"use {wanted}")
        return text

    return AfterValidator(check)


Name = Annotated[str, _shaped(r"\w[\w .-]{0,79}", "up to 80 letters, digits, spaces, . _ and -")]
Identifier = Annotated[str, _shaped(r"[^\W\d]\w*", "a Python name, with no dots or brackets")]
Function = Annotated[
    str, _shaped(r"[^\W\d]\w*(\.[^\W\d]\w*)?", 'a name such as "search" or "Solver.search"')
]
PythonFile = Annotated[
    str,
    _shaped(
        r"(\w[\w-]*/)*\w[\w-]*\.py",
        'only letters, digits, _ and - before the ".py", as in "search.py" or "src/search.py"',
    ),
]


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
        return {**cls._defaults(table), **table} if isinstance(table, dict) else table

    @classmethod
    def _defaults(cls, table: dict[str, Any]) -> Mapping[str, Any]:
        return {}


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


class SharedLimitSettings(LimitSettings):
    submission_seconds: Annotated[float, Field(gt=0, le=86_400)] | None = None


class OwnCase(Section):
    """One of `own_cases`. Its other keys depend on the kind of task."""

    model_config = ConfigDict(extra="allow")

    family: Name = "the course's cases"
    hidden: bool = False


_ABOUT_CODE = re.compile("style|code|quality|readability|comments|docstring", re.IGNORECASE)


class ManualSettings(Section):
    name: Name
    kind: str
    points: dict[Name, Annotated[float, Field(gt=0, le=1e6)]] = Field(min_length=1)
    about_code: list[Name] | None = None

    @property
    def questions_about_code(self) -> list[str]:
        """The questions in `about_code` or, without it, those whose names suggest code."""
        if self.about_code is not None:
            return self.about_code
        return [each for each in self.points if _ABOUT_CODE.search(f"{self.name} {each}")]


class TaskSettings(Section):
    """The keys that every task has. `task_model` adds those of its `kind_settings`."""

    kind_settings: ClassVar[type[Settings]] = Settings

    name: Name
    kind: str
    file: PythonFile
    function: Function | None = None
    adapter: str | None = None
    options: dict[Identifier, JsonValue] = Field(default_factory=dict)
    own_cases: list[OwnCase] = Field(default_factory=list)
    points: dict[str, Points]
    limits: LimitSettings = Field(default_factory=LimitSettings)
    caps: dict[str, Points] = Field(default_factory=dict)
    # These make up a `Call`.
    arguments: list[Python] | None = None
    constructor: list[Python] = Field(default_factory=list)
    attributes: dict[Identifier, Python] = Field(default_factory=dict)
    globals: dict[Identifier, Python] = Field(default_factory=dict)
    input: list[Python] = Field(default_factory=list)
    script: bool = False
    reload: bool = False
    answer: str = Call.answer

    @property
    def call(self) -> Call:
        """A kind's own setting of the same name takes the place of one of these keys."""
        own = {"graded", *(each.name for each in dataclasses.fields(self.kind_settings))}
        keys = (each.name for each in dataclasses.fields(Call) if each.name not in own)
        values: dict[str, Any] = {key: getattr(self, key) for key in keys}
        values.update((k, tuple(v)) for k, v in values.items() if isinstance(v, list))
        return Call(**values)

    @field_validator("answer")
    @classmethod
    def _word_in_any_letter_case(cls, answer: str) -> str:
        return str(_spelled_as(answer, ("printed", "returned")))

    @classmethod
    def _defaults(cls, table: dict[str, Any]) -> Mapping[str, Any]:
        return cls.kind_settings.defaults(table)

    @field_validator("points", mode="before")
    @classmethod
    def _criteria_in_any_letter_case(cls, points: Any) -> Any:
        return _with_keys(points, cls.kind_settings.criteria)

    @field_validator("points")
    @classmethod
    def _known_criteria(cls, points: dict[str, float]) -> dict[str, float]:
        if not (criteria := cls.kind_settings.criteria):
            if not (cls.kind_settings.finds_points or (points and all(points.values()))):
                raise ValueError("name at least one criterion, and give each some points")
            return points
        choices = listing([f"`{name}`" for name in criteria], "or")
        for name in points:
            if name not in criteria:
                raise ValueError(f"`{name}` is not a criterion of this kind of task; use {choices}")
        if not any(points.values()):
            raise ValueError(f"give some points to {choices}")
        return {name: points[name] for name in criteria if points.get(name)}


_task_models: dict[type[Settings], type[TaskSettings]] = {}


def task_model(settings: type[Settings]) -> type[TaskSettings]:
    if settings not in _task_models:
        _task_models[settings] = _model_of(settings, TaskSettings)
        _task_models[settings].kind_settings = settings
    return _task_models[settings]


def _model_of(plain: Any, base: type[M]) -> type[M]:
    """A model with the fields of a dataclass. A field that is a dataclass is a table of keys,
    and a dict of them is a table of such tables."""
    hints = get_type_hints(plain, include_extras=True)
    keys: dict[str, Any] = {}
    for each in dataclasses.fields(plain):
        if dataclasses.is_dataclass(hint := hints[each.name]):
            table = _model_of(hint, Section)
            keys[each.name] = table, Field(default_factory=table)
        elif get_origin(hint) is dict and dataclasses.is_dataclass(item := get_args(hint)[1]):
            keys[each.name] = GenericAlias(dict, (Name, _model_of(item, Section))), ...
        else:
            keys[each.name] = hint, ... if each.default is dataclasses.MISSING else each.default
    return create_model(plain.__name__, __base__=base, **keys)


def as_dataclass(plain: Any, checked: Section) -> Any:
    """The reverse of `_model_of`."""
    values = {}
    for each in dataclasses.fields(plain):
        value = getattr(checked, each.name)
        if isinstance(value, Section):
            value = as_dataclass(type(each.default), value)
        elif isinstance(value, dict) and any(isinstance(item, Section) for item in value.values()):
            item_type = get_args(get_type_hints(plain)[each.name])[1]
            value = {name: as_dataclass(item_type, item) for name, item in value.items()}
        values[each.name] = tuple(value) if isinstance(value, list) else value
    return plain(**values)


class AssignmentSettings(Section):
    name: Name | None = None
    title: str | None = None
    reveal: Reveal = "hints"
    cases_per_student: bool = False
    packages: list[Identifier] = Field(default_factory=list)
    rescue: bool = True
    handout_rules: bool = True
    editable: list[str] = Field(default_factory=list)
    locked: list[str] = Field(default_factory=list)
    limits: SharedLimitSettings = Field(default_factory=SharedLimitSettings)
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


def validated(model: type[M], data: Any, where: str) -> M:
    """Pydantic's errors become one `InputError`, which gives each key and its fix."""
    try:
        return model.model_validate(data)
    except ValidationError as error:
        problems = [f"{where}: {_problem(model, each)}" for each in error.errors()]
        raise InputError("\n".join(problems)) from None


def suggestion(word: str, choices: Iterable[str]) -> str:
    choices = list(choices)
    close = get_close_matches(word.lower(), choices, n=1)
    return f"did you mean `{close[0]}`?" if close else f"use one of: {', '.join(choices)}"


def _problem(model: type[BaseModel], error: Mapping[str, Any]) -> str:
    path = error["loc"]
    key = ".".join(map(str, path))
    message = error["msg"].removeprefix("Value error, ").replace("Input should", "it should")
    if error["type"] == "extra_forbidden":
        return f"unknown key `{key}`; {suggestion(str(path[-1]), _keys(model, path[:-1]))}"
    if error["type"] == "missing":
        return f"the key `{key}` is missing; add it"
    if error["type"] in ("model_type", "dict_type"):
        message = f"it should be a table of keys, such as `{path[-1]} = {{ key = value }}`"
    if error["type"] in ("float_type", "int_type", "bool_type") and isinstance(error["input"], str):
        message += ", with no quotation marks"
    if not path:
        return str(message)
    if error["type"] == "value_error" and isinstance(error["input"], dict):
        return f"under `{key}`: {message}"
    return f"`{key}` cannot be {clip(repr(error['input']), 60)}; {message}"


def _keys(model: type[BaseModel], path: Sequence[Any]) -> list[str]:
    for step in path:
        if step in model.model_fields:
            annotation = model.model_fields[step].annotation
            for option in (annotation, *get_args(annotation)):
                if isinstance(option, type) and issubclass(option, BaseModel):
                    model = option
    return list(model.model_fields)


_END = r"(?=\s*(?:#.*)?$)"
# Typos with only one meaning, and their fixes. Each is tried only on a line that does not parse, so
# valid TOML never changes its meaning.
_TYPO_FIXES = (
    (r"[\u00a0\u202f\u3000]", " "),
    (r"[\u200b\ufeff\x1a]", ""),
    (r"[“”„]", '"'),
    (r"[\u2018\u2019]", "'"),
    (r"(?i)(?<==)(\s*)true\b", r"\1true"),
    (r"(?i)(?<==)(\s*)false\b", r"\1false"),
    (rf"(=\s*\d+),(\d\d?){_END}", r"\1.\2"),
    (rf"(?i)^(\s*due\s*=\s*)([^\s\"'#][^\"#]*?){_END}", r'\1"\2"'),
)


def read_toml(path: Path) -> dict[str, Any]:
    return parse_toml(repaired_toml(path))


def parse_toml(text: str) -> dict[str, Any]:
    return tomllib.loads(text)


def repaired_toml(path: Path) -> str:
    """The file's text with its typos fixed. Any other syntax error is refused with its line."""
    typed = read_text(path).split("\n")
    lines = list(typed)
    while True:
        text = "\n".join(lines)
        try:
            parse_toml(text)
            return text
        except tomllib.TOMLDecodeError as error:
            cause, _, place = str(error).rpartition(" (at ")
        found = re.match(r"line (\d+)", place)
        at = int(found[1]) - 1 if found else text.rstrip().count("\n")
        attempts = (re.sub(typo, fix, lines[at]) for typo, fix in _TYPO_FIXES)
        fixed = next((line for line in attempts if line != lines[at]), None)
        if fixed is None:
            raise InputError(
                f"{path}, line {at + 1}: `{clip(typed[at].strip(), 80)}` is not valid TOML "
                f"({cause.lower()}); {_advice(cause, typed[at])}"
            )
        lines[at] = fixed


def _advice(cause: str, line: str) -> str:
    if "overwrite" in cause or "twice" in cause or "Duplicate" in cause:
        return "it is set twice, so delete one"
    if "\\" in line:
        return "write / or \\\\ in place of \\"
    if re.search(r"=\s*\d[\d,. ]*[^\d\s,.#}]|=\s*\d+,\d", line):
        return "write numbers like 1500 or 1.5, with no unit"
    return 'write `key = value`, with text in "quotation marks", and start a comment with #'
