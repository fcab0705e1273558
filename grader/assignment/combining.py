"""Making one assignment of several, in which each task is graded as it was."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, get_args

from grader.assignment.handout import HANDOUT_FILE, own_prose
from grader.assignment.loading import (
    SETTINGS_FILE,
    SOLUTION_FOLDER,
    STARTER_FOLDER,
    Assignment,
    read_settings,
)
from grader.assignment.settings import AssignmentSettings
from grader.assignment.starters import other_name
from grader.contract.convention import CourseTestsConvention
from grader.core.errors import InputError
from grader.core.tasks import Reveal
from grader.core.text import listing

# For each assignment, the new names of the files that students hand in.
_Moved = Sequence[Mapping[str, str]]


def combined(sources: Sequence[tuple[Assignment, Mapping[str, bytes]]]) -> dict[str, bytes]:
    """Each source comes with its files, by relative path, and so does the result."""
    assignments = [source for source, _ in sources]
    moved = list(_files_of_their_own(assignments))
    title = listing([each.about.title for each in assignments])
    files: dict[str, bytes] = {}
    chapters = [f"# {title}\n"]
    for (source, own), own_files in zip(sources, moved, strict=True):
        renamed = _making_way(source, files) | own_files
        chapters.append(_demoted(_with_imports(renamed, "".join(own_prose(source)))))
        handed_in = {task.file for _, task in source.tasks}
        for path, content in own.items():
            folder, _, name = path.partition("/")
            if path in (HANDOUT_FILE, SETTINGS_FILE):
                continue
            if folder in (STARTER_FOLDER, SOLUTION_FOLDER) and path.endswith(".py"):
                path = f"{folder}/{renamed.get(name[:-3], name[:-3])}.py"
                content = _with_imports(renamed, content.decode("latin-1")).encode("latin-1")
            if files.setdefault(path, content) == content:
                continue
            if not (name in handed_in and folder in (STARTER_FOLDER, SOLUTION_FOLDER)) and (
                path != ".gitignore"
            ):
                raise InputError(
                    f"{source.about.name} and an earlier assignment have different files called "
                    f"{path}; try {source.about.name} first, or copy one and rename its file"
                )
            files[path] += b"\n\n" + re.sub(rb"from __future__ .*\n", b"", content)
    files[HANDOUT_FILE] = "\n".join(chapter.strip() + "\n" for chapter in chapters).encode()
    return files | {SETTINGS_FILE: _settings(title, assignments, moved).encode()}


def _files_of_their_own(assignments: Sequence[Assignment]) -> Iterator[dict[str, str]]:
    """For each, a new name for any file in which an earlier one asks for the same function."""
    owners: dict[tuple[str, str], Assignment] = {}
    for source in assignments:
        renamed = {}
        for convention in (kind.judge().convention for kind in source.kinds()):
            task = convention.task
            first = owners.setdefault((task.file, task.function), source)
            if first is source:
                continue
            # The course's own code, or its project, knows the file by its name.
            is_known = (
                isinstance(convention, CourseTestsConvention)
                or convention.project_files
                or task.adapter
            )
            if is_known or first.about.name == source.about.name:
                raise InputError(
                    f"{first.about.name} and {source.about.name} both ask for `{task.function}` "
                    f"in {task.file}; leave one out, or copy one and change it"
                )
            renamed[task.file[:-3]] = _prefixed(task.file[:-3], source)
        yield renamed


def _prefixed(name: str, source: Assignment) -> str:
    return re.sub(r"^(?=\d)|\W", "_", f"{source.about.name}_{name}")


def _making_way(source: Assignment, files: Mapping[str, bytes]) -> dict[str, str]:
    """New names for its game modules, where an earlier assignment has another of that name."""
    return {
        file[:-3]: other_name(module)
        for convention in (kind.judge().convention for kind in source.kinds())
        for file, module in convention.support.items()
        if file in source.starter and file not in convention.project_files
        if files.get(f"{STARTER_FOLDER}/{file}", source.starter[file]) != source.starter[file]
    }


def _with_imports(renamed: Mapping[str, str], text: str) -> str:
    for old, new in renamed.items():
        text = re.sub(rf"(?<=from ){old}(?= import)|\b{old}(?=\.py\b)", new, text)
    return text


def _demoted(prose: str) -> str:
    """Its headings one level down. A `#` within a code fence is a comment."""
    return re.sub(r"(?ms)```.*?```|^(#+ )", lambda m: f"#{m[1]}" if m[1] else m[0], prose)


def _settings(title: str, assignments: Sequence[Assignment], moved: _Moved) -> str:
    import tomlkit

    def union(key: str) -> list[str]:
        return list(dict.fromkeys(name for each in assignments for name in getattr(each, key)))

    top = {
        "title": title,
        "reveal": min((each.about.reveal for each in assignments), key=get_args(Reveal).index),
        "packages": union("packages"),
        "editable": union("editable"),
        "locked": union("locked"),
        "cases_per_student": any(each.cases_per_student for each in assignments),
        "rescue": all(each.rescue for each in assignments),
    }
    usual = AssignmentSettings.model_construct()
    document = tomlkit.document()
    document.update({key: value for key, value in top.items() if value != getattr(usual, key)})
    deadlines = [each.submission_seconds or 0 for each in assignments]
    if all(deadlines):
        document["limits"] = {"submission_seconds": sum(deadlines)}
    document["tasks"] = tasks = tomlkit.aot()
    for table in _tasks(assignments, moved):
        tasks.append(written := tomlkit.table())
        for key, value in table.items():
            if isinstance(value, dict):
                (inline := tomlkit.inline_table()).update(value)
                value = inline
            written[key] = value
    return tomlkit.dumps(document)


def _tasks(assignments: Sequence[Assignment], moved: _Moved) -> Iterator[dict[str, Any]]:
    """Each with its assignment's limits as its own, and a name that no earlier one has."""
    names: set[str] = set()
    for source, renamed in zip(assignments, moved, strict=True):
        settings = AssignmentSettings.model_validate(read_settings(source.folder))
        shared = settings.limits.model_dump(exclude_none=True, exclude={"submission_seconds"})
        code = {task.name: task for _, task in source.tasks}
        for table in settings.tasks:
            name = table["name"]
            if name in code and shared:
                own = {
                    key.lower().replace("-", "_"): v for key, v in table.get("limits", {}).items()
                }
                table["limits"] = shared | own
            if name in code:
                table["file"] = _with_imports(renamed, table["file"])
            if name in names:
                table["name"] = _prefixed(name, source)
                if name in code and table["kind"].lower() != "pytest":
                    table["function"] = code[name].function
            names.add(table["name"])
            yield table
