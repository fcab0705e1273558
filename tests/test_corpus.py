"""Submissions written without sight of the grader's models. All are invented and model-labelled.

`python -m benchmarks.accuracy --seeds 20` runs the same corpus on more seeds.
"""

import subprocess
import sys
from collections import Counter
from statistics import median

import pytest

from benchmarks.accuracy import leaves_of_examples, samples
from tests.support import suite_of

RIGHT = [sample for sample in samples() if not sample.mistake]
WRONG = [sample for sample in samples() if sample.mistake]


@pytest.mark.parametrize("sample", RIGHT, ids=lambda sample: sample.path.stem)
def test_a_right_style_earns_everything(sample):
    result = sample.grade("test")
    assert (result.score, result.passed, sample.naming(result)) == (100, True, "none")


def snippet_fails(sample, finding, folder):
    suite = suite_of(sample.assignment)
    files = {**suite.provided, suite.tasks[0].task.file: sample.path.read_bytes()}
    for name, content in files.items():
        (folder / name).write_bytes(content)
    command = [sys.executable, "-B", "-c", finding.snippet]
    ran = subprocess.run(command, cwd=folder, capture_output=True, text=True, input="")
    return ran.returncode == 1 and bool(finding.error or "AssertionError" in ran.stderr)


@pytest.mark.timeout(600)
def test_wrong_submissions_are_caught_named_and_shown_a_small_real_failure(tmp_path):
    names, leaves = Counter(), []
    for sample in WRONG:
        result = sample.grade("test")
        assert sample.is_judged_rightly(result), sample
        assert all(snippet_fails(sample, t.finding, tmp_path) for t in sample.failed(result)), (
            sample
        )
        names[sample.naming(result)] += 1
        if sample.mistake != "unlisted":
            leaves += leaves_of_examples(result)
    listed = sum(sample.mistake != "unlisted" for sample in WRONG)
    assert listed >= 60
    assert names["right"] / listed >= 0.9
    assert names["wrong"] / len(WRONG) < 0.02
    assert median(leaves) <= 4
    assert max(leaves) <= 8
