"""Brightspace's “Add Feedback Files”, which takes a zip laid out as its download was."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from grader.lms.exports.feedback_zips.archive import File, Graded, read_page, write_zip
from grader.lms.exports.summary import Summary
from grader.lms.layouts.brightspace import beside

_HOW = (
    "In Brightspace, open the assignment's submissions and choose “Add Feedback Files”. Then "
    "publish the feedback."
)


def write(graded: Graded, out: Path) -> Summary:
    return write_zip(graded, _files(graded), out, _HOW)


def _files(graded: Graded) -> Iterator[File]:
    for entry in graded.scored():
        for name in graded.names_in_download(entry, "brightspace")[-1:]:
            yield beside(name, "feedback.html"), read_page(graded.results, entry)
