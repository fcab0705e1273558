"""GitLab CI: a log, a JUnit report for merge requests, and the page as an artifact."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from grader.core.files import write_atomically
from grader.core.results import Entry, Student
from grader.lms import hosted
from grader.lms.checks import junit_xml
from grader.pages.terminal import render_text

_LOG_BYTES = 1_000_000


def main(arguments: Sequence[str]) -> int:
    out = Path(arguments[0])
    suite, result = hosted.check_repository(out)
    entry = Entry(Student("public-cases"), result, result.score, hosted.PAGE_FILE)
    write_atomically(out / "junit.xml", junit_xml(suite.about, [entry]))
    # GitLab's log commands begin with an escape character, which `within` makes harmless.
    print(f"{hosted.within(render_text(suite.about, result), _LOG_BYTES)}\n{hosted.PUBLIC_ONLY}")
    return hosted.exit_status(result)
