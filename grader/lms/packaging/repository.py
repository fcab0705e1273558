"""What the workflows share. They run in the student's own repository, where nothing can be kept
secret or made binding, so they have the public cases only."""

from __future__ import annotations

import sys
from pathlib import Path

from grader.contract.suite import Suite
from grader.core.files import write_atomically
from grader.core.results import Result, Student
from grader.kit.frozen import load_cargo
from grader.lms.packaging import hosted
from grader.pages.page import render_page

PUBLIC_ONLY = "These are the public cases only, so this is a self-check and not your grade."
PAGE_FILE = "feedback.html"


def check_repository(out: Path) -> tuple[Suite, Result]:
    """Grade the current folder, and write its page into `out`."""
    sys.stdout.reconfigure(encoding="utf-8", errors="replace")  # type: ignore[union-attr]
    suite = load_cargo().suite
    with hosted.confining_libraries():
        result = hosted.grade_folder(suite, Path())
    out.mkdir(parents=True, exist_ok=True)
    write_atomically(out / PAGE_FILE, render_page(suite.about, Student("Self-check"), result))
    return suite, result


def exit_status(result: Result) -> int:
    return hosted.GRADER_FAULT if result.status == "error" else int(not result.passed)
