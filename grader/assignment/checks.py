"""Checking that an assignment's starter and handout agree with its tasks.

A problem fails `grader verify`, and a warning does not. Each message includes its fix.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from grader.assignment.handout import BUNDLED_CHECK, HANDOUT_FILE, own_prose
from grader.assignment.loading import (
    SETTINGS_FILE,
    STARTER_FOLDER,
    Assignment,
    bundled_folder,
    bundled_names,
)
from grader.assignment.settings import read_toml
from grader.assignment.starters import support_files
from grader.contract.convention import CourseTestsConvention
from grader.core.decoding import decode, read_text
from grader.core.text import listing

_COMMAND = re.compile(r"(?:\bgrader\s+(?:check|grade)\s+|--assignment[ =])([\w-]+)")


class Problem(NamedTuple):
    """`grader kit` refuses an assignment that `misleads` students, and only warns of the rest."""

    text: str
    misleads: bool


def find_problems(assignment: Assignment) -> list[Problem]:
    prose = "".join(own_prose(assignment))
    missing = [Problem(text, misleads=False) for text in _missing_files(assignment, prose)]
    wrong = dict.fromkeys([*_in_starter(assignment), *_in_handout(assignment, prose)])
    return missing + [Problem(text, misleads=True) for text in wrong]


def find_warnings(assignment: Assignment) -> Iterator[str]:
    handout = assignment.folder / HANDOUT_FILE
    if handout.exists() and BUNDLED_CHECK.search(read_text(handout)):
        yield (
            f"{HANDOUT_FILE} tells students to `grader check` a bundled assignment, and not this "
            "one. The kit and `grader handout` leave that out"
        )
    yield from dict.fromkeys(_outdated_helpers(assignment))
    yield from task_warnings(assignment)


def task_warnings(assignment: Assignment) -> Iterator[str]:
    """The warnings that bear on grading, as opposed to what students are given."""
    if not (assignment.folder / SETTINGS_FILE).is_file():
        ((_, task),) = assignment.tasks
        files = listing([task.file, *task.settings.other_files])
        yield f"there is no {SETTINGS_FILE}, so students are taken to hand in {files}"
    for kind in assignment.kinds():
        yield from (f"task {kind.task.name}: {each}" for each in kind.warnings())


def _missing_files(assignment: Assignment, prose: str) -> Iterator[str]:
    """Files to hand in that the starter lacks, or that only the handout's table names."""
    starter = assignment.starter
    # A starter of data alone leaves students to make their file.
    has_code = any(name.endswith(".py") and name not in assignment.locked for name in starter)
    named = set(re.findall(r"[\w-]+\.py\b", prose))
    for file in dict.fromkeys(task.file for _, task in assignment.tasks):
        if has_code and file not in starter:
            yield f"{STARTER_FOLDER}/ has no {file}, which students hand in; add it"
        if named and file not in named:
            yield f"{HANDOUT_FILE} never names {file}, which students hand in; say what goes in it"


def _outdated_helpers(assignment: Assignment) -> Iterator[str]:
    """Out-of-date copies of the grader's own files, which are recognised by their first line."""
    for kind in assignment.kinds():
        for file, text in support_files(kind.judge().convention).items():
            ours, theirs = text.splitlines(), decode(assignment.starter.get(file, b"")).splitlines()
            if theirs[:1] == ours[:1] and theirs != ours:
                yield (
                    f"{STARTER_FOLDER}/{file} differs from the grader's own, which snippets are "
                    "written for; take the new one from a fresh `grader new`"
                )


def _wanted(assignment: Assignment) -> dict[str, set[str] | None]:
    """The names that each file must define, or None for a file that the course's tests grade."""
    wanted: dict[str, set[str] | None] = {}
    for kind in assignment.kinds():
        task, names = kind.task, wanted.setdefault(kind.task.file, set())
        if names is None or isinstance(kind.judge().convention, CourseTestsConvention):
            wanted[task.file] = None
        elif not task.call.script:
            names.add(task.defined_name)
    return wanted


@cache
def _bundled_functions() -> dict[str, set[str]]:
    """The bundled tasks' functions, by file. Most assignments start as a copy of a bundled one."""
    functions: dict[str, set[str]] = {}
    for name in bundled_names():
        for table in read_toml(bundled_folder() / name / SETTINGS_FILE)["tasks"]:
            function = table.get("function", table["name"]).partition(".")[0]
            functions.setdefault(table.get("file", ""), set()).add(function)
    return functions


def _removed(assignment: Assignment, file: str, names: set[str]) -> list[str]:
    """Bundled functions that are no longer graded, unless an adapter mentions them."""
    adapters = "".join(
        text for _, task in assignment.tasks if task.adapter for text in task.adapter.files.values()
    )
    return sorted(n for n in _bundled_functions().get(file, set()) - names if n not in adapters)


def _in_starter(assignment: Assignment) -> Iterator[str]:
    starter, wanted = assignment.starter, _wanted(assignment)
    for file, names in wanted.items():
        if file not in starter or names is None:
            continue
        text = decode(starter[file])
        defined = set(re.findall(r"^(?:def|class)\s+(\w+)", text, re.MULTILINE))
        for name in sorted(names):
            if defined and not re.search(rf"\b{name}\b", text):
                yield f"{STARTER_FOLDER}/{file} does not define `{name}`, which is graded; add it"
        for name in defined.intersection(_removed(assignment, file, names)):
            yield f"{STARTER_FOLDER}/{file} asks for `{name}`, which no task grades; remove it"
    for file in (starter.keys() & _bundled_functions()) - wanted.keys() - set(assignment.locked):
        if b"NotImplementedError" in starter[file]:
            yield f"{STARTER_FOLDER}/{file} asks for work that no task grades; remove it"


def _in_handout(assignment: Assignment, prose: str) -> Iterator[str]:
    code = " ".join(re.findall(r"```.*?```|`[^`]+`", prose, re.DOTALL))
    graded = {task.defined_name for _, task in assignment.tasks}
    for file, names in _wanted(assignment).items():
        if not names:
            continue
        for name in _removed(assignment, file, graded):
            if re.search(rf"(?<![\w.]){name}[(`]", code):
                yield f"{HANDOUT_FILE} asks for `{name}`, which no task grades; remove it"
    is_bundled = assignment.folder.resolve().parent == bundled_folder()
    for name in _COMMAND.findall(prose):
        if name in bundled_names() and not is_bundled:
            yield (
                f"{HANDOUT_FILE} tells students to check against the bundled `{name}`, and not "
                "this assignment; tell them to run `python check.pyz`"
            )
