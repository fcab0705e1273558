"""Moodle's Virtual Programming Lab, which reads the grade from what is printed."""

from __future__ import annotations

import math
import os
import shutil
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from grader.errors import GraderFault
from grader.feedback.terminal import render_text
from grader.kit.frozen import load_cargo
from grader.packaging import hosted
from grader.results import Result
from grader.suite import About
from grader.text import number

# The server cuts the middle out of 32 KiB or more.
_COMMENT_BYTES = 30_000


def main(arguments: Sequence[str]) -> int:
    root, cargo = Path(sys.argv[0]).parent, load_cargo()
    scale = 0.0, cargo.suite.about.max_score
    try:
        scale = grade_scale(os.environ, scale)
        submission = _gather(os.environ.get("VPL_SUBFILES", ""), root / "submission")
        with hosted.confining_libraries():
            result = hosted.grade_hidden(cargo, submission, root=root)
    except Exception as error:
        result = hosted.fault(cargo.suite, error)
    sys.stdout.buffer.write(report(cargo.suite.about, result, scale).encode())
    return 0


def grade_scale(variables: Mapping[str, str], usual: tuple[float, float]) -> tuple[float, float]:
    """An activity that has no grade sets neither variable."""
    low, high = variables.get("VPL_GRADEMIN"), variables.get("VPL_GRADEMAX")
    try:
        scale = float(low or usual[0]), float(high or usual[1])
    except ValueError:
        scale = math.nan, math.nan
    if not -math.inf < scale[0] < scale[1] < math.inf:
        raise GraderFault(f"the activity's grades run from {low} to {high}, which is no range")
    return scale


def report(about: About, result: Result, scale: tuple[float, float]) -> str:
    """Every line of the comment starts with `>`, so none can end it or pass for a grade."""
    quoted = "\n".join(f">{line}" for line in render_text(about, result).splitlines())
    lines = hosted.within(quoted, _COMMENT_BYTES).split("\n")
    comment = "\n".join(line if line.startswith(">") else f">{line}" for line in lines)
    text = f"<|--\n{comment}\n--|>\n"
    if result.score is None:
        return text
    low, high = scale
    grade = low + (high - low) * result.score / result.max_score
    return f"{text}Grade :=>> {number(round(grade, 4))}\n"


def _gather(names: str, folder: Path) -> Path:
    """The student's files lie among VPL's own. Older versions part their names with spaces."""
    folder.mkdir()
    lines = ([line] if os.path.isfile(line) else line.split() for line in names.splitlines())
    for path in (Path(name) for line in lines for name in line):
        if path.is_file() and not path.is_absolute() and ".." not in path.parts:
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, folder / path)
    return folder
