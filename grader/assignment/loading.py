"""Finding an assignment and reading it into plain data."""

from __future__ import annotations

import hashlib
import importlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from grader.assignment.complaints import suggestion, validated
from grader.assignment.settings import AssignmentSettings, LimitSettings
from grader.assignment.toml import read_toml
from grader.decisions.lateness import LatePolicy
from grader.decoding import read_text
from grader.errors import InputError
from grader.kinds.maker import Maker
from grader.suite import About, Limits, Task

SETTINGS_FILE = "assignment.toml"
STARTER_FOLDER = "starter"

_PACKAGE = Path(__file__).resolve().parent.parent


@dataclass(frozen=True)
class Assignment:
    """All that is needed to make its cases, so it can be sent to a worker with no shared disk.

    tasks    each with the name of its kind
    starter  the files that students start from, by relative path
    scripts  the Python files beside assignment.toml, for an instructor's own tasks
    late     applied to scores afterwards, so it is no part of the digest
    """

    about: About
    tasks: tuple[tuple[str, Task], ...]
    folder: Path
    packages: tuple[str, ...] = ()
    cases_per_student: bool = False
    starter: Mapping[str, bytes] = field(default_factory=dict)
    scripts: Mapping[str, str] = field(default_factory=dict)
    late: LatePolicy | None = None

    def makers(self) -> list[Maker]:
        return [maker_class(kind)(task, self.scripts) for kind, task in self.tasks]

    @property
    def provided(self) -> dict[str, bytes]:
        handed_in = {task.file for _, task in self.tasks}
        return {name: content for name, content in self.starter.items() if name not in handed_in}

    def digest(self) -> str:
        """Changes whenever anything that can change a result does."""
        parts = self.tasks, self.packages, self.cases_per_student, self.provided, self.scripts
        return hashlib.sha256(repr(parts).encode()).hexdigest()


def bundled_folder() -> Path:
    in_wheel = _PACKAGE / "_assignments"
    return in_wheel if in_wheel.is_dir() else _PACKAGE.parent / "assignments"


def bundled_names() -> list[str]:
    return sorted(path.parent.name for path in bundled_folder().glob(f"*/{SETTINGS_FILE}"))


def find_folder(name: str | Path) -> Path:
    path = Path(name)
    if path.name == SETTINGS_FILE and path.is_file():
        return path.parent
    if (path / SETTINGS_FILE).is_file():
        return path
    if str(name) in bundled_names():
        return bundled_folder() / name
    what = f"has no {SETTINGS_FILE}" if path.is_dir() else "is no assignment folder"
    hint = suggestion(str(name), bundled_names())
    raise InputError(f"`{name}` {what}, and no bundled assignment has that name; {hint}")


def maker_class(kind: str) -> type[Maker]:
    kinds = sorted(path.parent.name for path in (_PACKAGE / "kinds").glob("*/cases.py"))
    if kind not in kinds:
        raise InputError(f"`kind` cannot be {kind!r}; {suggestion(kind, kinds)}")
    maker: type[Maker] = importlib.import_module(f"grader.kinds.{kind}.cases").MAKER
    return maker


def load_assignment(name: str | Path) -> Assignment:
    """`name` is a folder with an assignment.toml, or a bundled assignment's name."""
    folder = find_folder(name)
    path = folder / SETTINGS_FILE
    settings = validated(AssignmentSettings, read_toml(path), str(path))
    scripts = {script.name: read_text(script) for script in sorted(folder.glob("*.py"))}
    tasks = tuple(
        _task(table, settings.limits, scripts, f"{path}, task {table.get('name', position)}")
        for position, table in enumerate(settings.tasks, 1)
    )
    names = [task.name for _, task in tasks]
    if repeated := next((name for name in names if names.count(name) > 1), None):
        raise InputError(f"{path}: two tasks have the `name` {repeated!r}; rename one")
    total = round(sum(sum(task.points.values()) for _, task in tasks), 6)
    own_name = settings.name or folder.resolve().name
    return Assignment(
        About(own_name, settings.title or own_name, total, settings.reveal),
        tasks,
        folder,
        tuple(settings.packages),
        settings.cases_per_student,
        _starter(folder / STARTER_FOLDER),
        scripts,
        settings.late.policy() if settings.late else None,
    )


def _task(
    table: dict[str, Any], shared: LimitSettings, scripts: Mapping[str, str], where: str
) -> tuple[str, Task]:
    kind = str(table.get("kind", "")).strip().lower()
    try:
        maker = maker_class(kind)
    except InputError as error:
        raise InputError(f"{where}: {error}") from None
    settings = validated(maker.settings, table, where)
    function = settings.function or settings.name
    if not function.isidentifier():
        raise InputError(f"{where}: add the key `function`, as `name` is not a Python name")
    limits = shared.model_dump(exclude_none=True) | settings.limits.model_dump(exclude_none=True)
    limits.setdefault("cpu_seconds_after_timeout", limits.get("cpu_seconds", Limits.cpu_seconds))
    task = Task(
        settings.name,
        settings.file,
        function,
        settings.points,
        Limits(**limits),
        settings.options(),
        settings.caps,
    )
    known = maker(task, scripts).judge().lessons
    if unknown := next((name for name in task.caps if name not in known), None):
        raise InputError(
            f"{where}: `caps` names no mistake `{unknown}`; {suggestion(unknown, known)}"
        )
    return kind, task


def _starter(folder: Path) -> dict[str, bytes]:
    files = {}
    for path in sorted(folder.rglob("*")):
        relative = path.relative_to(folder)
        if path.is_file() and not any(p.startswith((".", "__pycache__")) for p in relative.parts):
            files[relative.as_posix()] = path.read_bytes()
    return files
