"""PrairieLearn's external grader."""

from __future__ import annotations

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from grader.exports.checks import checks, notes_text
from grader.feedback.terminal import render_text
from grader.files import write_atomically
from grader.kit.frozen import load_cargo
from grader.packaging import hosted
from grader.results import Result
from grader.suite import About

# The job fails above 1 MiB. JSON may double a text, by escaping quotes and line ends.
_TEXT_BYTES = 400_000


def main(arguments: Sequence[str]) -> int:
    root, cargo = Path(arguments[0]), load_cargo()
    output = root / "results" / "results.json"
    output.parent.mkdir(exist_ok=True)
    output.unlink(missing_ok=True)
    with hosted.confining_libraries():
        result = hosted.grade_hidden(cargo, root / "student", root=root)
    write_atomically(output, json.dumps(results(cargo.suite.about, result), ensure_ascii=False))
    return 0


def results(about: About, result: Result) -> dict[str, Any]:
    """What is not gradable has no score and uses up no attempt."""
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
