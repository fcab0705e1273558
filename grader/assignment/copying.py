"""Starting an assignment from a bundled one, or from last term's."""

from __future__ import annotations

import shutil
from pathlib import Path

from grader.assignment.handout import HANDOUT_FILE, render_handout
from grader.assignment.loading import Assignment
from grader.assignment.seeds import SEED_FILE, new_seed
from grader.errors import InputError
from grader.files import write_atomically

_LEFT_BEHIND = (SEED_FILE, ".git", "__pycache__")


def copy_assignment(source: Assignment, folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} exists and is not an empty folder; choose another name")
    if folder.resolve().is_relative_to(source.folder.resolve()):
        raise InputError(f"{folder} is inside the assignment to be copied; choose another place")
    ignore = shutil.ignore_patterns(*_LEFT_BEHIND)
    shutil.copytree(
        source.folder, folder, ignore=ignore, copy_function=shutil.copyfile, dirs_exist_ok=True
    )
    write_atomically(folder / HANDOUT_FILE, render_handout(source))
    write_atomically(folder / SEED_FILE, new_seed() + "\n", private=True)
    with (folder / ".gitignore").open("a+", encoding="utf-8") as ignored:
        ignored.seek(0)
        if SEED_FILE not in ignored.read().split():
            ignored.write(f"\n{SEED_FILE}\n")
