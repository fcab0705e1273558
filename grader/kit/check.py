"""`python check.pyz`: a student's self-check on the public cases."""

from __future__ import annotations

import argparse
import contextlib
import importlib.util
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from grader.contract.suite import Suite
from grader.core.errors import GraderFault, InputError
from grader.core.faults import fault_log
from grader.core.files import describe_os_error, write_atomically
from grader.core.progress import progress
from grader.core.results import Note, Result, Student
from grader.core.scoring import total
from grader.core.text import listing, printable
from grader.grading.runner import absent_requirements, grade
from grader.kit.frozen import KitData, load_kit_data
from grader.kit.portability import Survey
from grader.pages.terminal import print_text, render_text
from grader.submission.items import Refused
from grader.submission.reading import read_submission
from grader.submission.selection import select_program

PASSED, FAILED_CHECK, BAD_INPUT, GRADER_FAULT, INTERRUPTED = 0, 1, 2, 3, 130

# Beside a student's files, feedback.html may be the page that came with a grade.
_PAGE_BESIDE = "check.html"
_MISSING_PACKAGE_ERRORS = ("NameError", "ImportError", "ModuleNotFoundError")


def main(arguments: Sequence[str]) -> int:
    for stream in (sys.stdout, sys.stderr):
        with contextlib.suppress(AttributeError):
            stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        data = load_kit_data()
        return _check(data, _parser(data.suite).parse_args(arguments))
    except InputError as error:
        return _fail(str(error), BAD_INPUT)
    except GraderFault as error:
        return _fail(f"the check failed, through no fault of yours: {error}", GRADER_FAULT)
    except OSError as error:
        return _fail(describe_os_error(error), BAD_INPUT)
    except Exception as error:
        return _fail(f"the check failed, through no fault of yours: {error!r}", GRADER_FAULT)
    except KeyboardInterrupt:
        return INTERRUPTED


def _parser(suite: Suite) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python check.pyz",
        description=f"{suite.about.title}: check your work on public cases.",
    )
    names = [part.task.name for part in suite.tasks]
    add = parser.add_argument
    add("path", nargs="?", type=Path, help="your folder, file, notebook or zip (default: here)")
    add("--task", action="append", choices=names, help="check only this task; may be repeated")
    add("--out", type=Path, metavar="DIR", help="write the page as DIR/feedback.html")
    return parser


def _check(data: KitData, options: argparse.Namespace) -> int:
    suite = _only(data.suite, options.task) if options.task else data.suite
    if problem := absent_requirements(suite):
        raise InputError(f"{problem}, then check again")
    path = options.path or _usual_folder(suite)
    try:
        files = read_submission(path)
        survey = Survey(select_program(suite, files), suite)
    except Refused as refusal:
        raise InputError(f"{path}: {refusal}") from None
    # The runner would take a promised package that is absent for a fault of the grader's.
    absent = [name for name in suite.packages if importlib.util.find_spec(name) is None]
    present = [name for name in suite.packages if name not in absent]
    with progress("Checking"):
        result = grade(replace(suite, packages=present), files)
    if log := fault_log(result):
        print(log, file=sys.stderr)  # The cases are public, so it gives nothing away.
    if result.status != "graded":
        raise GraderFault(result.reason)
    warnings = survey.warnings(data.python or sys.version_info[:2])
    if wanted := [name for name in absent if name in survey.imported]:
        if _failed_for_lack_of_a_package(result):
            raise InputError(f"your code could not be checked. {_how_to_install(wanted)}")
        warnings.append(Note(_how_to_install(wanted)))
    result = replace(result, notes=(*warnings, *result.notes))
    print_text(render_text(suite.about, result))
    beside = (path if path.is_dir() else path.parent) / _PAGE_BESIDE
    _write_page(suite, result, options.out / "feedback.html" if options.out else beside)
    return PASSED if result.passed else FAILED_CHECK


def _only(suite: Suite, names: Sequence[str]) -> Suite:
    parts = [part for part in suite.tasks if part.task.name in names]
    worth = total([points for part in parts for points in part.task.points.values()])
    return replace(suite, about=replace(suite.about, max_score=worth), tasks=parts)


def _usual_folder(suite: Suite) -> Path:
    """The current folder, unless the files lie beside check.pyz instead, as when an editor
    starts it from somewhere else."""
    for folder in (Path(), Path(sys.argv[0]).parent):
        if any((folder / name).is_file() for name in suite.files):
            return folder
    return Path()


def _failed_for_lack_of_a_package(result: Result) -> bool:
    errors = [task.finding.error for task in result.tasks if task.finding]
    return any(error.startswith(_MISSING_PACKAGE_ERRORS) for error in errors)


def _how_to_install(packages: Sequence[str]) -> str:
    return (
        f"It is fine to import {listing([f'`{name}`' for name in packages])}, but the Python on "
        "this computer lacks what grading will have. "
        f"Run `python -m pip install {' '.join(packages)}`, then check again."
    )


def _write_page(suite: Suite, result: Result, page: Path) -> None:
    from grader.pages.page import render_page

    # Show the verdict now, as the page takes longer to make.
    sys.stdout.flush()
    html = render_page(suite.about, Student("Self-check"), result)
    try:
        page.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(page, html)
    except OSError as error:
        problem = f"{page} could not be written ({error.strerror}); --out chooses a folder"
        print(f"warning: {printable(problem)}", file=sys.stderr)
    else:
        print(f"\nOpen {printable(str(page))}")


def _fail(message: str, status: int) -> int:
    print(f"error: {printable(message)}", file=sys.stderr)
    return status
