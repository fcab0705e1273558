"""Grading on someone else's machine, from an archive. Standard library only."""

from __future__ import annotations

import contextlib
import os
import stat
import sys
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path

from grader.errors import GraderFault, InputError
from grader.intake.reading import read_submission
from grader.intake.selection import Refused
from grader.kit.frozen import CONFINING_FOLDER, Cargo, with_cases
from grader.results import Result
from grader.runner import grade
from grader.sandbox.child.confine import NOBODY
from grader.sandbox.servers import discard_server, needs_of, server_for
from grader.suite import Suite
from grader.text import clip, printable

ARCHIVE_FILE = "autograder.pyz"
HIDDEN_FILE = "hidden-cases.bin"
GRADER_FAULT = 3

_PR_SET_DUMPABLE = 4


@contextlib.contextmanager
def confining_libraries() -> Iterator[None]:
    """The sandbox's server can import them only from a real folder."""
    with tempfile.TemporaryDirectory(prefix="grader-libraries-") as folder:
        with zipfile.ZipFile(sys.argv[0]) as archive:
            names = [name for name in archive.namelist() if name.startswith(f"{CONFINING_FOLDER}/")]
            archive.extractall(folder, names)
        sys.path.insert(0, os.path.join(folder, CONFINING_FOLDER))
        try:
            yield
        finally:
            discard_server()


def grade_folder(suite: Suite, folder: Path) -> Result:
    """Like `grade`, this never raises."""
    return _or_fault(suite, lambda: _grade_folder(suite, folder))


def grade_hidden(cargo: Cargo, folder: Path, *, root: Path) -> Result:
    """`root` holds all that is not the student's to read or write, the archive included."""
    return _or_fault(cargo.suite, lambda: _grade_folder(hidden_suite(cargo, root), folder))


def hidden_suite(cargo: Cargo, root: Path) -> Suite:
    """Call this before any of the student's code runs: it puts the cases out of its reach."""
    file = Path(sys.argv[0]).with_name(HIDDEN_FILE)
    suite = with_cases(cargo.suite, file.read_bytes())
    left_open = [path for path in (root, file.parent, file) if not _close(path)]
    layers = server_for(needs_of(suite)).layers
    if layers["landlock"] and (layers["user"] or left_open):
        if not cargo.allow_unconfined:
            other_user = "there is none" if layers["user"] else f"{left_open[0]} is open to it"
            raise GraderFault(
                "nothing was run, as this server cannot keep students' code from the hidden "
                f"cases and the results (Landlock: {layers['landlock']}; a second user: "
                f"{other_user}). Staff can enable Landlock, or build the package again with "
                "--allow-unconfined"
            )
        file.unlink()
        _hide_this_process()
    return suite


def fault(suite: Suite, error: Exception) -> Result:
    reason = str(error) if isinstance(error, GraderFault | InputError) else clip(repr(error), 300)
    return Result("error", None, suite.about.max_score, reason=reason)


def within(text: str, most_bytes: int) -> str:
    """Printable, and without its middle if it is too long: a report ends with its total."""
    data, gap = printable(text).encode(), b"\n[... left out, for length ...]\n"
    if len(data) > most_bytes:
        half = (most_bytes - len(gap)) // 2
        data = data[:half] + gap + data[-half:]
    return data.decode("utf-8", "ignore")


def _grade_folder(suite: Suite, folder: Path) -> Result:
    try:
        files = read_submission(folder)
    except Refused as refusal:
        return Result("missing", None, suite.about.max_score, reason=str(refusal))
    return grade(suite, files)


def _or_fault(suite: Suite, work: Callable[[], Result]) -> Result:
    try:
        return work()
    except Exception as error:
        return fault(suite, error)


def _close(path: Path) -> bool:
    """Whether it is now closed to the user that a child of root's becomes. Some mounted folders
    take a new mode without keeping it."""
    others = stat.S_IRWXG | stat.S_IRWXO
    with contextlib.suppress(OSError):
        path.chmod(path.stat().st_mode & ~others)
    status = path.stat()
    return not status.st_mode & others and status.st_uid != NOBODY


def _hide_this_process() -> None:
    """Close its memory and its descriptors in /proc to other processes of the same user."""
    import ctypes

    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_DUMPABLE, *[ctypes.c_ulong(0)] * 4)
