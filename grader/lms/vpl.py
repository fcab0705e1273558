"""Moodle's Virtual Programming Lab, which reads the grade from what is printed."""

from __future__ import annotations

import math
import os
import re
import shlex
import shutil
import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from grader.core.errors import GraderFault
from grader.core.faults import fault_result
from grader.core.results import Result
from grader.core.tasks import About
from grader.core.text import number
from grader.kit.frozen import load_kit_data
from grader.lms import hosted
from grader.pages.terminal import render_text

# By default, a server may cut the middle out of 1 MiB or more.
_COMMENT_BYTES = 1_000_000
# One version of VPL puts values in double quotes, and the others in single ones.
_EXPORT = re.compile(r"""^export (\w+)=(?:"(.*)"|((?:'[^']*'|\\'|"'"|[\w.-])+))$""", re.MULTILINE)


def main(arguments: Sequence[str]) -> int:
    root, kit_data = Path(sys.argv[0]).parent, load_kit_data()
    scale = 0.0, kit_data.suite.about.max_score
    try:
        script = os.fsdecode(Path("vpl_environment.sh").read_bytes())
        variables = os.environ | exported(script)
        scale = _grade_scale(variables, scale)
        if (allowed := variables.get("VPL_MAXTIME", "")).isdecimal() and int(allowed):
            kit_data = replace(kit_data, time_limit=int(allowed))
        submission = _gather(_file_names(script, variables), root / "submission")
        with hosted.confining_libraries():
            result = hosted.grade_hidden(kit_data, submission, root=root)
    except Exception as error:
        result = fault_result(kit_data.suite.about.max_score, error)
    sys.stdout.buffer.write(report(kit_data.suite.about, result, scale).encode())
    return 0


def exported(script: str) -> dict[str, str]:
    """The variables in vpl_environment.sh. It is never run, as it has the student's file names
    unescaped. The first value counts, as what the student's browser sends comes last."""
    variables: dict[str, str] = {}
    for name, in_double_quotes, other in _EXPORT.findall(script):
        value = shlex.split(other)[0] if other else in_double_quotes.replace('\\"', '"')
        variables.setdefault(name, value)
    return variables


def _grade_scale(variables: Mapping[str, str], usual: tuple[float, float]) -> tuple[float, float]:
    """The activity's lowest and highest grade. One that has no grade sets neither variable."""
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


def _file_names(script: str, variables: Mapping[str, str]) -> list[str]:
    """The student's files. The numbered variables are preferred, as a quotation mark in one name
    cuts the list in VPL_SUBFILES short."""
    listed = re.search(r'^export VPL_SUBFILES="([^"]*)', script, re.MULTILINE)
    numbered = [variables[name] for name in variables if re.fullmatch(r"VPL_SUBFILE\d+", name)]
    return numbered or (listed[1].splitlines() if listed else [])


def _gather(names: Sequence[str], folder: Path) -> Path:
    """Copy the student's files out from among VPL's own."""
    folder.mkdir()
    for path in map(Path, names):
        if path.is_file() and not path.is_absolute() and ".." not in path.parts:
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, folder / path)
    return folder
