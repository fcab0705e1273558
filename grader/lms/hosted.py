"""Grading on a platform's machine, from an archive that `packages` built.

Nothing is installed there, so this module and each platform's `main` import only what the archive
carries.
"""

from __future__ import annotations

import contextlib
import os
import stat
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from grader.contract.suite import Suite, needs_of
from grader.core.errors import GraderFault
from grader.core.faults import fault_log, fault_result
from grader.core.files import write_atomically
from grader.core.results import Result, Student
from grader.core.text import printable
from grader.grading.runner import grade
from grader.kit.frozen import CONFINING_FOLDER, KitData, load_kit_data, with_cases
from grader.sandbox.child.confine import NOBODY
from grader.sandbox.launcher import discard_server, server_for
from grader.submission.items import Refused
from grader.submission.reading import read_submission

ARCHIVE_FILE = "autograder.pyz"
HIDDEN_FILE = "hidden-cases.bin"
GRADER_FAULT = 3

_PR_SET_DUMPABLE = 4
_STARTED = time.monotonic()
# The platform's clock starts before ours, and the results have still to be written.
_USABLE_SHARE, _CLOSING_SECONDS = 0.9, 2

PUBLIC_ONLY = "These are the public cases only, so this is a self-check and not your grade."
PAGE_FILE = "feedback.html"


@contextlib.contextmanager
def confining_libraries() -> Iterator[None]:
    """Unpack the libraries that confine students' code. The sandbox's server can import them
    only from a real folder."""
    with tempfile.TemporaryDirectory(prefix="grader-libraries-") as folder:
        with zipfile.ZipFile(sys.argv[0]) as archive:
            names = [name for name in archive.namelist() if name.startswith(f"{CONFINING_FOLDER}/")]
            archive.extractall(folder, names)
        sys.path.insert(0, os.path.join(folder, CONFINING_FOLDER))
        try:
            yield
        finally:
            discard_server()


def seconds_left(time_limit: float | None) -> float | None:
    """How much of a platform's time limit may still be spent on grading."""
    if time_limit is None:
        return None
    return _USABLE_SHARE * time_limit - _CLOSING_SECONDS - (time.monotonic() - _STARTED)


def grade_folder(suite: Suite, folder: Path, clock_seconds: float | None = None) -> Result:
    """Like `grade`, this never raises."""
    try:
        return grade(suite, read_submission(folder), clock_seconds)
    except Refused as refusal:
        return Result("missing", None, suite.about.max_score, reason=str(refusal))
    except Exception as error:
        return fault_result(suite.about.max_score, error)


def grade_hidden(kit_data: KitData, folder: Path, *, root: Path) -> Result:
    """`root` holds all that is not the student's to read or write, the archive included."""
    try:
        suite = hidden_suite(kit_data, root)
    except Exception as error:
        return fault_result(kit_data.suite.about.max_score, error)
    result = grade_folder(suite, folder, seconds_left(kit_data.time_limit))
    # A platform would post the score at once, before staff could confirm it.
    if doubt := next((each for each in result.concerns if each.unconfirmed), None):
        reason = f"`{doubt.task}` {doubt.cause}. Hand in a faster one, or ask staff for a score"
        return Result("error", None, result.max_score, reason=reason)
    return result


def write_results(
    arguments: Sequence[str], results: Callable[[KitData, Path], tuple[Result, str]]
) -> Result:
    """For a platform that names a root folder, and reads results/results.json in it. `results`
    gives the result that counts, and that file's text."""
    root = Path(arguments[0])
    output = root / "results" / "results.json"
    output.parent.mkdir(exist_ok=True)
    output.unlink(missing_ok=True)
    with confining_libraries():
        result, text = results(load_kit_data(), root)
    write_atomically(output, text)
    # Only staff see what is printed.
    if log := fault_log(result):
        print(f"The grader failed: {printable(result.reason)}\n{log}", file=sys.stderr)
    return result


def hidden_suite(kit_data: KitData, root: Path) -> Suite:
    """Call this before any of the student's code runs: it puts the cases out of its reach."""
    file = Path(sys.argv[0]).with_name(HIDDEN_FILE)
    suite = with_cases(kit_data.suite, file.read_bytes())
    left_open = [path for path in (root, file.parent, file) if not _close(path)]
    off = server_for(needs_of(suite)).layers.off
    if "landlock" in off and ("user" in off or left_open):
        if not kit_data.allow_unconfined:
            other_user = "there is none" if "user" in off else f"{left_open[0]} is open to it"
            raise GraderFault(
                "nothing was run, as this server cannot keep students' code from the hidden "
                f"cases and the results (Landlock: {off['landlock']}; a second user: "
                f"{other_user}). Staff can enable Landlock, or build the package again with "
                "--allow-unconfined"
            )
        file.unlink()
        _hide_this_process()
    return suite


def within(text: str, most_bytes: int) -> str:
    """The text made printable. A long one loses its middle, as a report ends with its total."""
    data, gap = printable(text).encode(), b"\n[... left out, for length ...]\n"
    if len(data) > most_bytes:
        half = (most_bytes - len(gap)) // 2
        data = data[:half] + gap + data[-half:]
    return data.decode("utf-8", "ignore")


def _close(path: Path) -> bool:
    """Try to close the path to the user that students' code runs as, and say whether it is closed.
    Some mounted folders accept a new mode without keeping it."""
    others = stat.S_IRWXG | stat.S_IRWXO
    with contextlib.suppress(OSError):
        path.chmod(path.stat().st_mode & ~others)
    status = path.stat()
    return not status.st_mode & others and status.st_uid != NOBODY


def _hide_this_process() -> None:
    """Keep other processes of the same user from this one's memory and descriptors in /proc."""
    import ctypes

    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_DUMPABLE, *[ctypes.c_ulong(0)] * 4)


def check_repository(out: Path) -> tuple[Suite, Result]:
    """For a workflow: grade the current folder, and write its page into `out`.

    A workflow runs in the student's own repository, where nothing can be kept secret or made
    binding, so it has the public cases only.
    """
    # Imported late, as it loads Jinja2, which not every platform needs.
    from grader.pages.page import render_page

    sys.stdout.reconfigure(encoding="utf-8", errors="replace")  # type: ignore[union-attr]
    suite = load_kit_data().suite
    with confining_libraries():
        result = grade_folder(suite, Path())
    out.mkdir(parents=True, exist_ok=True)
    write_atomically(out / PAGE_FILE, render_page(suite.about, Student("Self-check"), result))
    return suite, result


def exit_status(result: Result) -> int:
    if result.status == "error":
        return GRADER_FAULT
    return 0 if result.passed else 1
