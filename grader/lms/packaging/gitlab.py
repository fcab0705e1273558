"""GitLab CI: a log, a JUnit report for merge requests, and the page as an artifact."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from grader.core.files import write_atomically
from grader.core.results import Entry, Student
from grader.lms.exports.junit import junit_xml
from grader.lms.packaging.hosted import within
from grader.lms.packaging.repository import (
    PAGE_FILE,
    PUBLIC_ONLY,
    check_repository,
    exit_status,
)
from grader.pages.terminal import render_text

_LOG_BYTES = 1_000_000


def main(arguments: Sequence[str]) -> int:
    out = Path(arguments[0])
    suite, result = check_repository(out)
    entry = Entry(Student("public-cases"), result, result.score, PAGE_FILE)
    write_atomically(out / "junit.xml", junit_xml(suite.about, [entry]))
    # A log's own commands all begin with an escape character, which `within` writes out.
    print(f"{within(render_text(suite.about, result), _LOG_BYTES)}\n{PUBLIC_ONLY}")
    return exit_status(result)
