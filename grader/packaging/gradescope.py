"""Gradescope: public results at once, and the hidden ones, which count, after publishing."""

from __future__ import annotations

import json
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from grader.exports.gradescope import gradescope_results, gradescope_tests
from grader.files import write_atomically
from grader.kit.frozen import Cargo, load_cargo
from grader.packaging import hosted
from grader.results import Result
from grader.suite import About
from grader.text import number, printable


def main(arguments: Sequence[str]) -> int:
    root, cargo = Path(arguments[0]), load_cargo()
    output = root / "results" / "results.json"
    output.parent.mkdir(exist_ok=True)
    output.unlink(missing_ok=True)
    with hosted.confining_libraries():
        public, hidden = _grade(cargo, root)
    write_atomically(output, json.dumps(results(cargo.suite.about, public, hidden), indent=1))
    # Only staff see what is printed.
    if hidden.status == "error":
        print(f"The grader failed: {printable(hidden.reason)}", file=sys.stderr)
        return hosted.GRADER_FAULT
    print(f"Confinement: {', '.join(hidden.sandbox) or 'nothing was run'}")
    return 0


def results(about: About, public: Result, hidden: Result) -> dict[str, Any]:
    """Nothing from the hidden run is visible before publishing."""
    if hidden.status != "graded":
        return gradescope_results(about, hidden)
    early = gradescope_results(about, public)
    opening = (
        f"On the public cases, this earns {number(public.score or 0)} of "
        f"{number(public.max_score)}. Your grade comes from hidden cases of the same families, "
        "whose results appear when grades are published."
    )
    return early | {
        "score": hidden.score,
        "output": f"{opening}\n\n{early['output']}".strip(),
        "tests": [
            *gradescope_tests(about, public, scored=False, prefix="Public cases, "),
            *gradescope_tests(about, hidden, visibility="after_published", prefix="Hidden cases, "),
        ],
    }


def _grade(cargo: Cargo, root: Path) -> tuple[Result, Result]:
    """The public run is first, so that code which has seen a hidden case cannot show it there."""
    try:
        hidden_suite = hosted.hidden_suite(cargo, root)
    except Exception as error:
        public = hosted.fault(cargo.suite, error)
        return public, public
    public = hosted.grade_folder(cargo.suite, root / "submission")
    if public.status != "graded":
        return public, public
    return public, hosted.grade_folder(hidden_suite, root / "submission")
