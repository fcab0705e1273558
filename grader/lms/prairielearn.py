"""PrairieLearn's external grader."""

from __future__ import annotations

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from grader.core.results import Result
from grader.core.tasks import About
from grader.figures.pictures import picture_images
from grader.kit.frozen import KitData
from grader.lms import hosted
from grader.lms.checks import Check, checks, notes_text
from grader.pages.terminal import render_text

# The job fails above 1 MiB. JSON may double a text, by escaping quotes and line ends.
_TEXT_BYTES, _IMAGE_BYTES = 300_000, 300_000


def main(arguments: Sequence[str]) -> int:
    hosted.write_results(arguments, _results_file)
    return 0


def _results_file(kit_data: KitData, root: Path) -> tuple[Result, str]:
    result = hosted.grade_hidden(kit_data, root / "student", root=root)
    return result, json.dumps(results(kit_data.suite.about, result), ensure_ascii=False)


def results(about: About, result: Result) -> dict[str, Any]:
    """A submission that is not `gradable` has no score, and uses up no attempt."""
    if result.score is None:
        explained = hosted.within(render_text(about, result), _TEXT_BYTES)
        return {"gradable": False, "format_errors": [explained]}
    rows = list(checks(about, result))
    share = _TEXT_BYTES // (len(rows) + 1)
    tests = [
        {
            "name": f"{row.task}: {row.criterion}",
            "points": row.score,
            "max_points": row.max_score,
            "output": hosted.within(row.details, share),
        }
        for row in rows
    ]
    room = _IMAGE_BYTES
    for test, row in zip(tests, rows, strict=True):
        drawn = _drawn(row)
        if (size := len(json.dumps(drawn))) <= room:
            test |= drawn
            room -= size
    tests += [
        {"name": f"{task.name}: points given back", "points": task.capped, "max_points": 0}
        for task in result.tasks
        if task.capped
    ]
    return {
        "gradable": True,
        "score": min(1.0, result.score / result.max_score),
        "message": hosted.within(notes_text(result), share),
        "tests": tests,
    }


def _drawn(row: Check) -> dict[str, Any]:
    """PrairieLearn escapes the words, and puts each address in an `<img>` as it is."""
    figures = [figure for figure in map(picture_images, row.pictures) if figure.drawings]
    if not figures:
        return {}
    images = [{"label": d.label, "url": d.svg_url} for each in figures for d in each.drawings]
    legends = " ".join(dict.fromkeys(each.legend for each in figures))
    return {"description": f"The case is drawn below. {legends}", "images": images}
