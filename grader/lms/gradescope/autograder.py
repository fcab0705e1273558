"""The autograder: public results at once, and the hidden ones, which count, after publishing."""

from __future__ import annotations

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from grader.core.faults import fault_result
from grader.core.results import Result
from grader.core.tasks import About
from grader.core.text import number
from grader.kit.frozen import KitData
from grader.lms import hosted
from grader.lms.gradescope.results import gradescope_results, gradescope_tests

# The public cases' share of the time limit. The rest is kept for the hidden cases, which count.
_PUBLIC_SHARE = 0.2


def main(arguments: Sequence[str]) -> int:
    hidden = hosted.write_results(arguments, _results_file)
    if hidden.status == "error":
        return hosted.GRADER_FAULT
    print(f"Confinement: {', '.join(hidden.sandbox) or 'nothing was run'}")
    return 0


def _results_file(kit_data: KitData, root: Path) -> tuple[Result, str]:
    public, hidden = _grade(kit_data, root)
    return hidden, json.dumps(_results(kit_data.suite.about, public, hidden), indent=1)


def _results(about: About, public: Result, hidden: Result) -> dict[str, Any]:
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


def _grade(kit_data: KitData, root: Path) -> tuple[Result, Result]:
    """The public run is first, so that code which has seen a hidden case cannot show it there."""
    try:
        hidden_suite = hosted.hidden_suite(kit_data, root)
    except Exception as error:
        fault = fault_result(kit_data.suite.about.max_score, error)
        return fault, fault
    folder, seconds = root / "submission", hosted.seconds_left(kit_data.time_limit)
    public_seconds = None if seconds is None else _PUBLIC_SHARE * seconds
    public = hosted.grade_folder(kit_data.suite, folder, public_seconds)
    if public.status != "graded":
        return public, public
    return public, hosted.grade_folder(
        hidden_suite, folder, hosted.seconds_left(kit_data.time_limit)
    )
