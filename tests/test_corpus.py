"""Invented, model-labelled submissions; docs/judging.md says how each was written.

Every file is scored, and one for each mistake is explained too. `python -m benchmarks.accuracy`
explains them all, and with `--seeds 20` on more seeds.
"""

from collections import Counter
from statistics import median

import pytest

from benchmarks.accuracy import leaves_of_examples, samples, states_of_examples
from grader.core.cache import Cache
from tests.pages.agreement import disagreements_in
from tests.support import snippet_complaint, suite_of

RIGHT = [sample for sample in samples() if not sample.mistake]
WRONG = [sample for sample in samples() if sample.mistake]
# Of each mistake the last file, which is one written without sight of the models if there is one.
# Each unlisted file has a mistake of its own.
_LAST = {
    (s.assignment, s.mistake): s for s in sorted(WRONG, key=lambda s: (len(s.path.name), s.path))
}
EXPLAINED = [s for s in WRONG if s.group == "unlisted" or _LAST[s.assignment, s.mistake] is s]
ONLY_SCORED = [sample for sample in WRONG if sample not in EXPLAINED]


@pytest.mark.parametrize("sample", RIGHT, ids=lambda sample: sample.path.stem)
@pytest.mark.slow
def test_a_right_style_earns_everything(sample):
    result = sample.grade("test")
    assert (result.score, result.passed, sample.naming(result)) == (100, True, "none")
    assert result.concerns == ()


@pytest.mark.slow
@pytest.mark.parametrize("sample", ONLY_SCORED, ids=lambda sample: sample.path.stem)
def test_a_wrong_submission_is_caught(sample):
    assert sample.is_judged_rightly(sample.grade("test", explain=False))


def graded(sample):
    """Once in a run, whichever worker asks: the run's cache starts empty."""
    return Cache("corpus").get_or_make(str(sample.path), lambda: sample.grade("test"))


@pytest.mark.slow
@pytest.mark.parametrize("sample", EXPLAINED, ids=lambda sample: sample.path.stem)
def test_a_wrong_submission_is_caught_and_shown_a_small_real_failure(sample, tmp_path):
    result = graded(sample)
    assert sample.is_judged_rightly(result)
    assert disagreements_in(result) == []
    findings = [fault.finding for task in sample.failed(result) for fault in task.faults]
    files = {suite_of(sample.assignment).tasks[0].task.file: sample.path.read_bytes()}
    assert findings and result.staff.faults == ()
    for finding in findings:
        assert snippet_complaint(finding, sample.assignment, files, tmp_path) == ""
        assert finding.walkthrough or finding.limit_advice
    assert sample.group != "listed" or max(leaves_of_examples(result), default=0) <= 8


@pytest.mark.slow
@pytest.mark.timeout(600)
def test_most_listed_mistakes_are_named_and_hardly_any_misnamed():
    single = [sample for sample in EXPLAINED if sample.group != "two-fault"]
    names = Counter(sample.naming(graded(sample)) for sample in single)
    listed = [sample for sample in single if sample.group == "listed"]
    assert len(listed) >= 60
    assert names["right"] / len(listed) >= 0.9
    assert names["wrong"] / len(single) < 0.02
    assert median(n for sample in listed for n in leaves_of_examples(graded(sample))) <= 4


@pytest.mark.slow
@pytest.mark.timeout(600)
@pytest.mark.parametrize(
    ("assignments", "states"), [(["graph-search"], 5), (["csp", "cs50-crossword"], 3)]
)
def test_graphs_and_constraints_are_never_misnamed_and_shown_small_cases(assignments, states):
    single = [s for s in EXPLAINED if s.assignment in assignments and s.group != "two-fault"]
    listed = [sample for sample in single if sample.group == "listed"]
    names = Counter(sample.naming(graded(sample)) for sample in single)
    assert len(listed) >= 25 and names["wrong"] == 0
    assert names["right"] / len(listed) >= 0.9
    assert median(n for sample in listed for n in states_of_examples(graded(sample))) <= states


@pytest.mark.slow
@pytest.mark.timeout(600)
def test_of_two_faults_one_is_mostly_named_and_hardly_ever_a_third():
    names = Counter(s.naming(graded(s)) for s in EXPLAINED if s.group == "two-fault")
    assert names.total() >= 40
    assert names["right"] / names.total() >= 0.8
    assert names["wrong"] / names.total() < 0.02
