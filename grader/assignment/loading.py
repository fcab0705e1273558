"""Finding an assignment, reading it into plain data, and finding its secret seed."""

from __future__ import annotations

import hashlib
import os
import re
import secrets
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from grader.assignment.gradescope import implied_settings, is_autograder
from grader.assignment.settings import (
    AssignmentSettings,
    parse_toml,
    repaired_toml,
    suggestion,
    validated,
)
from grader.assignment.tasks import TaskReader, WrittenCase, kind_class
from grader.contract.kind import Folder, Kind, Materials
from grader.core.case import Case
from grader.core.decoding import read_text
from grader.core.errors import InputError
from grader.core.tasks import About, Task
from grader.core.times import LatePolicy

SETTINGS_FILE = "assignment.toml"
ADJUSTMENTS_FILES = ("adjustments.csv", "adjustments.xlsx")
STARTER_FOLDER = "starter"
SOLUTION_FOLDER = "solution"
SEED_FILE = "seed.txt"
SEED_VARIABLE = "GRADER_SEED"

_PACKAGE = Path(__file__).resolve().parent.parent


@dataclass(frozen=True)
class Assignment:
    """All that is needed to make its cases, so it can be sent to a worker with no shared disk.

    tasks      each with the name of its kind
    starter    the files that students start from, by relative path
    scripts    the Python files beside assignment.toml, for an instructor's own tasks
    late       applied to scores afterwards, so it is not part of the digest
    own_cases  by task. They are not in the `Task`, because that goes to the child and into kits
    solution   the instructor's own files, if any
    editable   the course's files that a student's copy replaces
    locked     the files that assignment.toml lists under `locked`
    materials  by task
    handout_rules  whether the handout states the rules, or only the points
    """

    about: About
    tasks: tuple[tuple[str, Task[Any]], ...]
    folder: Path
    packages: tuple[str, ...] = ()
    cases_per_student: bool = False
    starter: Mapping[str, bytes] = field(default_factory=dict)
    scripts: Mapping[str, str] = field(default_factory=dict)
    late: LatePolicy | None = None
    rescue: bool = True
    submission_seconds: float | None = None
    own_cases: Mapping[str, Sequence[WrittenCase]] = field(default_factory=dict)
    solution: Mapping[str, bytes] = field(default_factory=dict)
    editable: tuple[str, ...] = ()
    locked: tuple[str, ...] = ()
    materials: Mapping[str, Materials] = field(default_factory=dict)
    handout_rules: bool = True

    def kinds(self) -> list[Kind[Any]]:
        kinds = [kind_class(name)(task, self.scripts) for name, task in self.tasks]
        for kind in kinds:
            kind.materials = self.materials.get(kind.task.name, kind.materials)
        return kinds

    def cases_written_for(self, kind: Kind[Any], *, hidden_too: bool) -> list[Case]:
        written = self.own_cases.get(kind.task.name, ())
        return [kind.own_case(w.keys, w.family) for w in written if hidden_too or not w.hidden]

    @property
    def provided(self) -> dict[str, bytes]:
        """The starter's files, other than those to hand in."""
        starters = self.starters
        return {name: content for name, content in self.starter.items() if name not in starters}

    @property
    def framework(self) -> dict[str, bytes]:
        """The starter's files that are used whatever a student hands in."""
        return {name: text for name, text in self.provided.items() if name not in self.editable}

    @property
    def starters(self) -> dict[str, bytes]:
        """The starter's version of each file to hand in."""
        return {t.file: self.starter[t.file] for _, t in self.tasks if t.file in self.starter}

    def digest(self) -> str:
        """Changes whenever anything that can change a result does. Output folders store it, and it
        covers the names of fields too: after a change to those, a class must be graded again."""
        parts = self.tasks, self.packages, self.cases_per_student, self.starter, self.scripts
        more = self.rescue, self.submission_seconds, self.own_cases, self.solution, self.editable
        return hashlib.sha256(repr((*parts, *more, self.materials)).encode()).hexdigest()


def resembles_adjustments(path: Path) -> bool:
    """True of `Adjustments (1).csv`, `adjustmnets.csv` and `adjustments.ods`, but not of a
    spreadsheet's lock file."""
    name = path.name.casefold()
    if name.startswith((".", "~$")) or name.endswith(".py"):
        return False
    close = get_close_matches(name.partition(".")[0], ["adjustments", "adjust"], cutoff=0.85)
    return "adjustment" in name or bool(close)


def bundled_folder() -> Path:
    in_wheel = _PACKAGE / "_assignments"
    return in_wheel if in_wheel.is_dir() else _PACKAGE.parent / "assignments"


def bundled_names() -> list[str]:
    return sorted(path.parent.name for path in bundled_folder().glob(f"*/{SETTINGS_FILE}"))


def find_folder(name: str | Path) -> Path:
    path = Path(name)
    if path.name == SETTINGS_FILE and path.is_file():
        return path.parent
    if (path / SETTINGS_FILE).is_file() or is_autograder(path):
        return path
    if str(name) in bundled_names():
        return bundled_folder() / name
    what = f"has no {SETTINGS_FILE}" if path.is_dir() else "is no assignment folder"
    hint = suggestion(str(name), bundled_names())
    raise InputError(f"`{name}` {what}, and no bundled assignment has that name; {hint}")


def settings_text(folder: Path) -> str:
    """The text of its assignment.toml, or of the one that a Gradescope autograder implies."""
    path = folder / SETTINGS_FILE
    return repaired_toml(path) if path.is_file() else implied_settings(folder)


def read_settings(folder: Path) -> dict[str, Any]:
    return parse_toml(settings_text(folder))


def load_assignment(name: str | Path) -> Assignment:
    """`name` is a folder with an assignment.toml or a Gradescope autograder, or a bundled
    assignment's name."""
    folder = find_folder(name)
    path = folder / SETTINGS_FILE
    settings = validated(AssignmentSettings, read_settings(folder), str(path))
    scripts = {script.name: read_text(script) for script in sorted(folder.glob("*.py"))}
    starter = _files_in(folder / STARTER_FOLDER)
    solution = _files_in(folder / SOLUTION_FOLDER)
    handed_in = {str(table["file"]) for table in settings.tasks if "file" in table}
    others = {name for table in settings.tasks for name in _other_files(table)}
    contents = Folder(
        folder, starter, solution, handed_in | others, settings.packages, settings.tasks, scripts
    )
    reader = TaskReader(path, settings.limits, contents)
    tasks = reader.read(settings.tasks)
    total = round(sum(sum(task.points.values()) for _, task in tasks), 6)
    own_name = settings.name or folder.resolve().name
    title, about_code = settings.title or own_name, tuple(reader.about_code)
    locked = _matching_files("locked", settings.locked, starter.keys() - handed_in, path)
    editable = _editable(settings.editable, starter, reader.materials, path)
    editable.update(name for name in others if name in starter)
    return Assignment(
        About(own_name, title, total, settings.reveal, reader.manual, about_code),
        tasks,
        folder,
        tuple(settings.packages),
        settings.cases_per_student,
        starter,
        scripts,
        settings.late.policy() if settings.late else None,
        settings.rescue,
        settings.limits.submission_seconds,
        reader.own_cases,
        solution,
        tuple(sorted(editable - locked - handed_in)),
        tuple(sorted(locked)),
        reader.materials,
        settings.handout_rules,
    )


def _editable(
    patterns: Sequence[str],
    starter: Collection[str],
    materials: Mapping[str, Materials],
    path: Path,
) -> set[str]:
    """A file that comes with the tests can be named outright, but no glob matches it."""
    with_tests = {name for each in materials.values() for name in each.locked}
    globs = [pattern for pattern in patterns if pattern not in with_tests]
    return _matching_files("editable", globs, starter, path) | with_tests.intersection(patterns)


def _other_files(table: Mapping[str, Any]) -> list[str]:
    """A task's `other_files`, from a table that has not been validated yet."""
    names = next((table[key] for key in table if re.fullmatch("(?i)other[-_ ]files", key)), None)
    return list(map(str, names)) if isinstance(names, list) else []


def _matching_files(
    key: str, patterns: Sequence[str], provided: Collection[str], path: Path
) -> set[str]:
    names = set()
    for pattern in patterns:
        plain = pattern.replace("\\", "/").removeprefix("./").rstrip("/")
        plain = plain.removeprefix(f"{STARTER_FOLDER}/")
        matches = {n for n in provided if fnmatchcase(n, plain) or n.startswith(f"{plain}/")}
        if not matches:
            hint = suggestion(plain, sorted(provided)) if provided else "put the file there"
            raise InputError(
                f"{path}: `{key}` names {pattern!r}, but no supporting file in {STARTER_FOLDER}/ "
                f"has that name; {hint}"
            )
        names |= matches
    return names


def _files_in(folder: Path) -> dict[str, bytes]:
    files = {}
    for path in sorted(folder.rglob("*")):
        relative = path.relative_to(folder)
        if path.is_file() and not any(p.startswith((".", "__pycache__")) for p in relative.parts):
            files[relative.as_posix()] = path.read_bytes()
    return files


def new_seed() -> str:
    return secrets.token_hex(16)


def read_seed(folder: Path) -> str | None:
    path = folder / SEED_FILE
    if not path.exists():
        return None
    if seed := read_text(path).strip():
        return seed
    raise InputError(f"{path} is empty; put the seed back, or delete the file to draw a new one")


def chosen_seed(given: str | None, assignment_folder: Path) -> str | None:
    """The seed that the instructor chose, if any: by option, by environment or by file."""
    if given is not None and not given.strip():
        raise InputError("--seed is empty; give it some text, or leave it out")
    return (given or os.environ.get(SEED_VARIABLE, "")).strip() or read_seed(assignment_folder)
