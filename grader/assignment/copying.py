"""Starting an assignment from bundled ones, or from last term's."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from grader.assignment.combining import combined
from grader.assignment.handout import HANDOUT_FILE, render_handout
from grader.assignment.loading import (
    ADJUSTMENTS_FILES,
    SETTINGS_FILE,
    SOLUTION_FOLDER,
    STARTER_FOLDER,
    Assignment,
    bundled_folder,
    load_assignment,
    settings_text,
)
from grader.assignment.seeds import SEED_FILE, new_seed
from grader.core.errors import InputError
from grader.core.files import write_atomically
from grader.core.privacy import ignore_in_git

_CLUTTER = (".DS_Store", "__pycache__")
_NEVER_COPIED = (SEED_FILE, *ADJUSTMENTS_FILES, ".git", *_CLUTTER)
# `name` would make two assignments one to an output folder, and `late` holds the old dates.
_KEYS_LEFT_BEHIND = ("name", "late")
_LINK = re.compile(r"""(?:\]\(<?|\bsrc=["']|^\[[^\]]+\]:[ \t]*)([^\s)>"'#]+)""", re.MULTILINE)


def copy_assignments(sources: Sequence[Assignment], folder: Path) -> list[str]:
    """Returns what was left behind. Last term's folder may hold submissions, rosters and grades,
    so only what is known to be part of an assignment is taken."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} exists and is not an empty folder; choose another name")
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
    files = combined(copies) if sources[1:] else copies[0][1]
    last = files.pop(SETTINGS_FILE)
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        write_atomically(folder / name, content)
    for name in (SEED_FILE, *ADJUSTMENTS_FILES):
        ignore_in_git(folder / name)
    write_atomically(folder / SEED_FILE, new_seed() + "\n", private=True)
    # Last, so that a copy that was cut short is no assignment.
    write_atomically(folder / SETTINGS_FILE, last)
    if sources[1:]:
        write_atomically(folder / HANDOUT_FILE, render_handout(load_assignment(folder)))
    return left_behind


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
