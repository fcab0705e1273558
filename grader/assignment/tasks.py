"""Reading the [[tasks]] of assignment.toml."""

from __future__ import annotations

import ast
import importlib.util
import pkgutil
import symtable
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from grader.assignment.settings import (
    LimitSettings,
    ManualSettings,
    TaskSettings,
    as_dataclass,
    suggestion,
    task_model,
    validated,
)
from grader.contract.convention import Convention, CourseTestsConvention
from grader.contract.kind import Folder, Kind, Materials
from grader.core.errors import InputError
from grader.core.tasks import Call, Limits, Script, Task
from grader.domains import kinds

MANUAL = "manual"
# matplotlib takes over a second, and several on a slow machine.
_SECONDS_TO_IMPORT_A_PACKAGE = 15.0


class WrittenCase(NamedTuple):
    keys: Mapping[str, Any]
    family: str
    hidden: bool


def kind_class(kind: str) -> type[Kind[Any]]:
    if kind not in (known := kinds()):
        choices = sorted([*(name for name in known if name.isidentifier()), MANUAL])
        raise InputError(f"`kind` cannot be {kind!r}; {suggestion(kind, choices)}")
    found: type[Kind[Any]] = pkgutil.resolve_name(known[kind])
    return found


def _variant(kind: str, table: Mapping[str, Any]) -> str:
    keys = [*table, *(f"{key.strip()} {str(value).strip()}" for key, value in table.items())]
    variants = (f"{kind} with {key.strip().lower()}" for key in keys)
    return next((name for name in variants if name in kinds()), kind)


@dataclass
class TaskReader:
    """`read` also fills in `manual`, `about_code`, `own_cases` and `materials`."""

    path: Path
    shared_limits: LimitSettings
    folder: Folder
    manual: dict[str, float] = field(default_factory=dict)
    about_code: list[str] = field(default_factory=list)
    own_cases: dict[str, list[WrittenCase]] = field(default_factory=dict)
    materials: dict[str, Materials] = field(default_factory=dict)
    _seconds_by_file: dict[str, float] = field(default_factory=dict)

    def read(self, tables: Sequence[dict[str, Any]]) -> tuple[tuple[str, Task[Any]], ...]:
        """The tasks for code, each with its kind."""
        tasks, names = [], []
        for position, table in enumerate(tables, 1):
            where = f"{self.path}, task {table.get('name', position)}"
            if (kind := str(table.get("kind", "")).strip().lower()) == MANUAL:
                self._read_questions(validated(ManualSettings, table, where), where)
            else:
                kind = _variant(kind, table)
                tasks.append((kind, self._task(kind, table, where)))
            if table["name"] in names:
                raise InputError(
                    f"{self.path}: two tasks have the `name` {table['name']!r}; rename one"
                )
            names.append(table["name"])
        if not tasks:
            raise InputError(f"{self.path}: every task is manual; add one that grades code")
        is_light = {"numpy"}.issuperset(self.folder.packages)
        least = Limits.load_cpu_seconds if is_light else _SECONDS_TO_IMPORT_A_PACKAGE
        return tuple(
            (kind, _with_graded_names(self._with_time_to_load(task, least), tasks))
            for kind, task in tasks
        )

    def _read_questions(self, task: ManualSettings, where: str) -> None:
        self.manual |= {f"{task.name}.{name}": points for name, points in task.points.items()}
        for name in task.questions_about_code:
            if name not in task.points:
                hint = suggestion(name, task.points)
                raise InputError(f"{where}: `about_code` names no question `{name}`; {hint}")
            self.about_code.append(f"{task.name}.{name}")

    def _task(self, name: str, table: dict[str, Any], where: str) -> Task[Any]:
        try:
            kind_type = kind_class(name)
        except InputError as error:
            raise InputError(f"{where}: {error}") from None
        settings = validated(task_model(kind_type.settings_class), table, where)
        task = Task(
            settings.name,
            settings.file,
            settings.function or settings.name,
            settings.points,
            as_dataclass(kind_type.settings_class, settings),
            self._limits(settings.limits, Limits.cpu_seconds),
            settings.caps,
            self._adapter(settings, where),
            call=settings.call,
        )
        kind = kind_type(task, self.folder.scripts)
        if problem := next(chain(kind.call_problems(), kind.problems()), None):
            raise InputError(f"{where}: {problem}")
        try:
            kind.materials = self.materials[task.name] = kind.gather(self.folder)
        except ValueError as error:
            raise InputError(f"{where}: {error}") from None
        judge = kind.judge()
        convention = judge.convention
        runs_tests = isinstance(convention, CourseTestsConvention)
        if not (settings.function or task.name.isidentifier() or runs_tests or settings.script):
            raise InputError(f"{where}: add the key `function`, as `name` is not a Python name")
        if unknown := next((name for name in task.caps if name not in judge.lessons), None):
            hint = suggestion(unknown, judge.lessons)
            raise InputError(f"{where}: `caps` names no mistake `{unknown}`; {hint}")
        self._read_own_cases(settings, kind, where)
        written = self._limits(settings.limits, kind.materials.cpu_seconds)
        limits, longest = kind.limits(written), self._seconds_by_file.get(task.file, 0)
        self._seconds_by_file[task.file] = max(longest, written.cpu_seconds, limits.cpu_seconds)
        return replace(
            task,
            points=kind.materials.points or task.points,
            limits=replace(limits, imports_during_cases=runs_tests),
            renamed=_renamed_modules(convention, self.folder.starter),
        )

    def _limits(self, own: LimitSettings, cpu_seconds: float) -> Limits:
        keys = set(LimitSettings.model_fields)
        limits = self.shared_limits.model_dump(exclude_none=True, include=keys)
        limits |= own.model_dump(exclude_none=True)
        limits.setdefault("cpu_seconds", cpu_seconds)
        limits.setdefault("cpu_seconds_after_timeout", limits["cpu_seconds"])
        limits.setdefault("load_cpu_seconds", 0)  # `_with_time_to_load` replaces this.
        return Limits(**limits)

    def _with_time_to_load(self, task: Task[Any], least: float) -> Task[Any]:
        """By default a file may do at import what any one of its functions may do in a call."""
        if task.limits.load_cpu_seconds:
            return task
        seconds = max(least, self._seconds_by_file[task.file])
        return replace(task, limits=replace(task.limits, load_cpu_seconds=seconds))

    def _adapter(self, settings: TaskSettings, where: str) -> Script | None:
        """The adapter is checked but not run, as it may import the student's file."""
        if not (file := settings.adapter):
            if settings.options:
                raise InputError(
                    f"{where}: `options` are for an `adapter`; name one, or remove them"
                )
            return None
        if file not in self.folder.scripts:
            raise InputError(f"{where} needs {file}; put it beside {self.path.name}")
        script = self.folder.script(file)._replace(options=settings.options)
        if "call" not in symtable.symtable(script.source, file, "exec").get_identifiers():
            raise InputError(f"{file} must define `call(function, *arguments)`")
        if (taken := _keywords_of_call(script)) is not None:
            for option in sorted(script.options.keys() - taken):
                raise InputError(
                    f"{where}: `call` in {file} takes no `{option}`; add that parameter, or "
                    "remove it from `options`"
                )
        return script

    def _read_own_cases(self, settings: TaskSettings, kind: Kind[Any], where: str) -> None:
        for position, each in enumerate(settings.own_cases, 1):
            written = WrittenCase(each.model_extra or {}, each.family, each.hidden)
            try:
                kind.own_case(written.keys, written.family)
            except ValueError as error:
                raise InputError(f"{where}, case {position} of `own_cases`: {error}") from None
            self.own_cases.setdefault(settings.name, []).append(written)


def _with_graded_names(task: Task[Any], tasks: Sequence[tuple[str, Task[Any]]]) -> Task[Any]:
    if task.call == Call():
        return task
    names = (each.function.rpartition(".")[2] for _, each in tasks if each.file == task.file)
    return replace(task, call=replace(task.call, graded=tuple(dict.fromkeys(names))))


def _keywords_of_call(adapter: Script) -> set[str] | None:
    """None if it may take any."""
    for node in reversed(ast.parse(adapter.source).body):
        if isinstance(node, ast.FunctionDef) and node.name == "call":
            is_open = node.args.kwarg or node.decorator_list
            return None if is_open else {each.arg for each in node.args.args + node.args.kwonlyargs}
    return None


def _renamed_modules(convention: Convention[Any], starter: Mapping[str, bytes]) -> dict[str, str]:
    """A starter's game.py may be the course's own game, behind an adapter, or another task's.
    Snippets then import the grader's under its alternative name."""
    renamed = {}
    for file, module in convention.support.items():
        name = alternative_name(module)
        if file in starter and (convention.task.adapter or f"{name}.py" in starter):
            first_line = module_source(module).partition("\n")[0]
            if first_line.encode() not in starter[file]:
                renamed[file.removesuffix(".py")] = name
    return renamed


def alternative_name(module: str) -> str:
    return f"grader_{module.rpartition('.')[2]}"


def module_source(module: str) -> str:
    spec = importlib.util.find_spec(module)
    assert spec is not None and spec.origin is not None
    return Path(spec.origin).read_text(encoding="utf-8")
