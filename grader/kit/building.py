"""What students receive: the handout, the starter and check.pyz."""

from __future__ import annotations

import os
import re
import sys
from pathlib import Path

from grader.assignment.building import build_suite
from grader.assignment.handout import HANDOUT_FILE, render_handout
from grader.assignment.loading import SETTINGS_FILE, STARTER_FOLDER, Assignment
from grader.assignment.seeds import SEED_FILE, SEED_VARIABLE, read_seed
from grader.assignment.starters import support_files
from grader.core.errors import InputError
from grader.kit.archive import archive_members, as_archive, refuse_seeds
from grader.kit.behaviour_table import tabulate
from grader.kit.frozen import Cargo
from grader.kit.writing import File, is_zip_name

CHECK_FILE = "check.pyz"
WAIT = "Trying every known mistake on the public cases. The first time, that can take a minute..."


def readable_files(assignment: Assignment) -> dict[str, File]:
    texts: dict[str, bytes] = {}
    starter = assignment.starter
    conventions = [kind.judge().convention for kind in assignment.kinds()]
    for convention in conventions:
        texts |= {name: text.encode() for name, text in support_files(convention).items()}
        if adapter := convention.task.adapter:
            texts[adapter.file] = adapter.source.encode()
    if taken := {name for convention in conventions for name in convention.project_files}:
        # Students unzip the kit into a project that has files of these names.
        texts = {name: text for name, text in texts.items() if name not in taken}
        starter = {f"{STARTER_FOLDER}/{name}": content for name, content in starter.items()}
    texts |= starter
    for materials in assignment.materials.values():
        texts |= materials.public
    texts[HANDOUT_FILE] = render_handout(assignment).encode()
    refuse_seeds(texts, known_seeds(assignment))
    return {name: File(content) for name, content in texts.items()}


def check_archive(assignment: Assignment, python: tuple[int, int]) -> File:
    """`python` is the version that will grade the class."""
    cargo = Cargo(build_suite(assignment), python)
    members = archive_members("grader.kit.check", cargo, tabulate(assignment), assignment.scripts)
    refuse_seeds(members, known_seeds(assignment))
    return as_archive(members)


def known_seeds(assignment: Assignment) -> list[str | None]:
    return [read_seed(assignment.folder), os.environ.get(SEED_VARIABLE, "").strip()]


def python_version(text: str | None) -> tuple[int, int]:
    """By default, that of the Python which is running."""
    if text is None:
        return sys.version_info[:2]
    match = re.fullmatch(r"3\.(\d\d)(\.\d+)?", text.strip())
    if match is None or int(match[1]) < 10:
        raise InputError(f"--python cannot be {text!r}; give a version from 3.10 on, such as 3.12")
    return 3, int(match[1])


def check_destination(assignment: Assignment, out: Path, *, for_students: bool) -> None:
    if out.resolve().is_relative_to((assignment.folder / STARTER_FOLDER).resolve()):
        raise InputError(f"{out} is inside the assignment's starter; choose another --out")
    if for_students and not is_zip_name(out):
        for name in (SETTINGS_FILE, SEED_FILE):
            if (out / name).exists():
                raise InputError(
                    f"{out} holds {name}, which students should not receive; choose another --out"
                )
