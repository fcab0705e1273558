"""Starting an assignment from bundled ones, or from last term's.

Several can be combined into one, in which each task is graded as it was.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, get_args

from grader.assignment.handout import HANDOUT_FILE, own_prose, render_handout
from grader.assignment.loading import (
    ADJUSTMENTS_FILES,
    SEED_FILE,
    SETTINGS_FILE,
    SOLUTION_FOLDER,
    STARTER_FOLDER,
    Assignment,
    bundled_folder,
    load_assignment,
    new_seed,
    read_settings,
    settings_text,
)
from grader.assignment.settings import AssignmentSettings
from grader.assignment.tasks import alternative_name
from grader.contract.convention import CourseTestsConvention
from grader.core.errors import InputError
from grader.core.files import ignore_in_git, write_atomically
from grader.core.tasks import Reveal
from grader.core.text import listing

_CLUTTER = (".DS_Store", "__pycache__")
_NEVER_COPIED = (SEED_FILE, *ADJUSTMENTS_FILES, ".git", *_CLUTTER)
# With `name`, an output folder would take the copy for the original. `late` has the old dates.
_KEYS_LEFT_BEHIND = ("name", "late")
_LINK = re.compile(r"""(?:\]\(<?|\bsrc=["']|^\[[^\]]+\]:[ \t]*)([^\s)>"'#]+)""", re.MULTILINE)

# New module names, by the old ones.
_Renames = Mapping[str, str]


def copy_assignments(sources: Sequence[Assignment], folder: Path) -> list[str]:
    """Returns what was left behind. Last term's folder may hold submissions, rosters and grades,
    so only what is known to be part of an assignment is taken."""
    require_empty(folder)
    copies, left_behind = [], []
    for source in sources:
        if folder.resolve().is_relative_to(source.folder.resolve()):
            raise InputError(f"{folder} is inside an assignment to be copied; choose another place")
        settings, dropped = _settings_for_a_new_term(source.folder)
        handout = render_handout(replace(source, late=None))
        own = {
            name: (source.folder / name).read_bytes() for name in _names_to_copy(source, handout)
        }
        own |= {HANDOUT_FILE: handout.encode(), SETTINGS_FILE: settings.encode()}
        copies.append((source, own))
        left_behind += [*dropped, *_not_among(own.keys() | {SEED_FILE}, source.folder)]
    files = _combined(copies) if len(sources) > 1 else copies[0][1]
    write_assignment(files, folder, new_seed())
    if len(sources) > 1:
        write_atomically(folder / HANDOUT_FILE, render_handout(load_assignment(folder)))
    return left_behind


def require_empty(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} exists and is not an empty folder; choose another name")


def write_files(files: Mapping[str, bytes], folder: Path) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        write_atomically(folder / name, content)


def write_assignment(files: Mapping[str, bytes], folder: Path, seed: str) -> None:
    """assignment.toml comes last, so that an interrupted copy is not taken for an assignment."""
    write_files({name: each for name, each in files.items() if name != SETTINGS_FILE}, folder)
    for name in (SEED_FILE, *ADJUSTMENTS_FILES):
        ignore_in_git(folder / name)
    write_atomically(folder / SEED_FILE, seed + "\n", private=True)
    write_files({name: each for name, each in files.items() if name == SETTINGS_FILE}, folder)


def _settings_for_a_new_term(folder: Path) -> tuple[str, list[str]]:
    """The text, with the instructor's comments and layout, and the keys that were dropped."""
    import tomlkit

    document = tomlkit.parse(settings_text(folder))
    dropped = [key for key in document if key.lower() in _KEYS_LEFT_BEHIND]
    for key in dropped:
        del document[key]
    return document.as_string(), [f"`{key}` in {SETTINGS_FILE}" for key in dropped]


def _names_to_copy(source: Assignment, handout: str) -> list[str]:
    root = source.folder.resolve()
    if root.parent == bundled_folder():
        paths = list(root.rglob("*"))
    else:
        linked = (root / link for link in _LINK.findall(handout) if len(link) < 200)
        paths = [*(root / STARTER_FOLDER).rglob("*"), *root.glob("*.py"), root / ".gitignore"]
        paths += (path.resolve() for path in linked)
        paths += (root / SOLUTION_FOLDER / name for name in source.solution)
        paths += (
            root / each.root / n
            for each in source.materials.values()
            for n in (*each.public, *each.hidden)
        )
    names = (
        path.relative_to(root) for path in paths if path.is_relative_to(root) and path.is_file()
    )
    unwanted = {*_NEVER_COPIED, SETTINGS_FILE}
    return sorted({name.as_posix() for name in names if unwanted.isdisjoint(name.parts)})


def _not_among(names: Collection[str], folder: Path, prefix: str = "") -> Iterator[str]:
    """Whatever else the folder holds. A folder of which nothing is taken is named once."""
    for entry in sorted(folder.iterdir()):
        name = prefix + entry.name
        if any(each.startswith(f"{name}/") for each in names):
            yield from _not_among(names, entry, f"{name}/")
        elif name not in names and entry.name not in _CLUTTER:
            yield name


def _combined(sources: Sequence[tuple[Assignment, Mapping[str, bytes]]]) -> dict[str, bytes]:
    """The files of the combined assignment. Each source comes with its own, by relative path."""
    assignments = [source for source, _ in sources]
    renames = list(_renamed_task_files(assignments))
    title = listing([each.about.title for each in assignments])
    files: dict[str, bytes] = {}
    chapters = [f"# {title}\n"]
    for (source, own), own_files in zip(sources, renames, strict=True):
        renamed = _renamed_support_files(source, files) | own_files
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
            is_task_file = name in handed_in and folder in (STARTER_FOLDER, SOLUTION_FOLDER)
            can_be_joined = is_task_file or path == ".gitignore"
            if not can_be_joined:
                raise InputError(
                    f"{source.about.name} and an earlier assignment have different files called "
                    f"{path}; try {source.about.name} first, or copy one and rename its file"
                )
            files[path] += b"\n\n" + re.sub(rb"from __future__ .*\n", b"", content)
    files[HANDOUT_FILE] = "\n".join(chapter.strip() + "\n" for chapter in chapters).encode()
    return files | {SETTINGS_FILE: _settings(title, assignments, renames).encode()}


def _renamed_task_files(assignments: Sequence[Assignment]) -> Iterator[dict[str, str]]:
    """For each assignment, rename any file in which an earlier one asks for the same function."""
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


def _renamed_support_files(source: Assignment, files: Mapping[str, bytes]) -> dict[str, str]:
    """Rename its game modules, where an earlier assignment has a different file of that name."""
    return {
        file[:-3]: alternative_name(module)
        for convention in (kind.judge().convention for kind in source.kinds())
        for file, module in convention.support.items()
        if file in source.starter and file not in convention.project_files
        if files.get(f"{STARTER_FOLDER}/{file}", source.starter[file]) != source.starter[file]
    }


def _with_imports(renamed: _Renames, text: str) -> str:
    for old, new in renamed.items():
        text = re.sub(rf"(?<=from ){old}(?= import)|\b{old}(?=\.py\b)", new, text)
    return text


def _demoted(prose: str) -> str:
    """Move each heading one level down. A `#` within a code fence is a comment, and stays."""
    return re.sub(r"(?ms)```.*?```|^(#+ )", lambda m: f"#{m[1]}" if m[1] else m[0], prose)


def _settings(title: str, assignments: Sequence[Assignment], renames: Sequence[_Renames]) -> str:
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
    for table in _tasks(assignments, renames):
        written = tomlkit.table()
        tasks.append(written)
        for key, value in table.items():
            if isinstance(value, dict):
                inline = tomlkit.inline_table()
                inline.update(value)
                value = inline
            written[key] = value
    return tomlkit.dumps(document)


def _tasks(
    assignments: Sequence[Assignment], renames: Sequence[_Renames]
) -> Iterator[dict[str, Any]]:
    """Every task's table, with a unique name and with its assignment's limits written into it."""
    names: set[str] = set()
    for source, renamed in zip(assignments, renames, strict=True):
        settings = AssignmentSettings.model_validate(read_settings(source.folder))
        shared = settings.limits.model_dump(exclude_none=True, exclude={"submission_seconds"})
        code = {task.name: task for _, task in source.tasks}
        for table in settings.tasks:
            name = table["name"]
            if name in code and shared:
                # The keys are still spelled as the instructor typed them.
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
