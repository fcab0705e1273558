"""Starting an assignment from a bundled one, or from last term's."""

from __future__ import annotations

import re
import shutil
from dataclasses import replace
from pathlib import Path

from grader.assignment.handout import HANDOUT_FILE, render_handout
from grader.assignment.loading import SETTINGS_FILE, STARTER_FOLDER, Assignment, bundled_folder
from grader.assignment.seeds import SEED_FILE, new_seed
from grader.assignment.toml import mended_text
from grader.decisions.sheet import ADJUSTMENTS_FILE
from grader.decoding import read_text
from grader.errors import InputError
from grader.files import write_atomically

_NEVER_COPIED = (SEED_FILE, ADJUSTMENTS_FILE, ".git", ".DS_Store", "__pycache__")
# `name` would make two assignments one to an output folder, and `late` holds the old dates.
_KEYS_LEFT_BEHIND = ("name", "late")
_LINK = re.compile(r"""(?:\]\(<?|\bsrc=["']|^\[[^\]]+\]:[ \t]*)([^\s)>"'#]+)""", re.MULTILINE)


def copy_assignment(source: Assignment, folder: Path) -> list[str]:
    """Returns what was left behind. Last term's folder may hold submissions, rosters and grades,
    so only what is known to be part of an assignment is taken."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} exists and is not an empty folder; choose another name")
    if folder.resolve().is_relative_to(source.folder.resolve()):
        raise InputError(f"{folder} is inside the assignment to be copied; choose another place")
    settings, dropped = _settings_for_a_new_term(source.folder / SETTINGS_FILE)
    handout = render_handout(replace(source, late=None))
    files = _files_to_copy(source, handout)
    folder.mkdir(parents=True, exist_ok=True)
    for name in files:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        # Not its mode: an installed assignment may be read-only.
        shutil.copyfile(source.folder / name, folder / name)
    write_atomically(folder / HANDOUT_FILE, handout)
    _ignore_in_git(folder, (SEED_FILE, ADJUSTMENTS_FILE))
    write_atomically(folder / SEED_FILE, new_seed() + "\n", private=True)
    # Last, so that a copy that was cut short is no assignment.
    write_atomically(folder / SETTINGS_FILE, settings)
    left = (entry for entry in sorted(source.folder.iterdir()) if entry.name[0] not in "._")
    return [*dropped, *(entry.name for entry in left if not (folder / entry.name).exists())]


def _settings_for_a_new_term(path: Path) -> tuple[str, list[str]]:
    """The text, with the instructor's comments and layout, and the keys that were dropped."""
    import tomlkit

    document = tomlkit.parse(mended_text(path))
    dropped = [key for key in document if key.lower() in _KEYS_LEFT_BEHIND]
    for key in dropped:
        del document[key]
    return document.as_string(), [f"`{key}` in {SETTINGS_FILE}" for key in dropped]


def _files_to_copy(source: Assignment, handout: str) -> list[Path]:
    root = source.folder.resolve()
    if root.parent == bundled_folder():
        paths = list(root.rglob("*"))
    else:
        linked = (root / link for link in _LINK.findall(handout) if len(link) < 200)
        paths = [*(root / STARTER_FOLDER).rglob("*"), *root.glob("*.py"), root / ".gitignore"]
        paths += (path.resolve() for path in linked)
    names = (
        path.relative_to(root) for path in paths if path.is_relative_to(root) and path.is_file()
    )
    unwanted = {*_NEVER_COPIED, SETTINGS_FILE}
    return sorted({name for name in names if unwanted.isdisjoint(name.parts)})


def _ignore_in_git(folder: Path, names: tuple[str, ...]) -> None:
    path = folder / ".gitignore"
    lines = read_text(path).splitlines() if path.exists() else []
    write_atomically(path, "\n".join([*lines, *(name for name in names if name not in lines), ""]))
