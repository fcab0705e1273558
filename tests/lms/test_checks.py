import json
from dataclasses import replace
from functools import cache

import pytest
from junitparser import Error, Failure, JUnitXml

from grader.core.results import (
    Adjustment,
    Entry,
    Finding,
    HiddenFailure,
    Note,
    Result,
    StaffEvidence,
    Student,
)
from grader.core.scoring import Cap
from grader.lms.checks import junit_xml
from grader.lms.gradescope.results import entry_results, gradescope_results, gradescope_tests
from tests.lms.gradebooks import ABOUT
from tests.support import RIGHT_SEARCH, grade_source

FAULT = Result("error", None, 100, reason="the sandbox did not start")
MISSING = Result("missing", None, 100, reason="No search.py was found.")


@cache
def unpruned():
    return grade_source(RIGHT_SEARCH.replace("alpha >= beta", "False"))


def entry_of(result, id="ada"):
    return Entry(Student(id), result, result.score, "", attention=("STAFF ONLY",))


def both(result, about=ABOUT):
    return junit_xml(about, [entry_of(result)]), json.dumps(entry_results(about, entry_of(result)))


def with_finding(finding):
    tasks = [replace(task, finding=task.finding and finding) for task in unpruned().tasks]
    return replace(unpruned(), tasks=tuple(tasks))


def test_junit_is_read_back_by_another_parser():
    results = {"ada": unpruned(), "sam": FAULT, "jo": MISSING, "noor": grade_source("x = 1")}
    text = junit_xml(ABOUT, [entry_of(result, id) for id, result in results.items()])
    report = JUnitXml.fromstring(text.encode())
    cases = {(case.classname, case.name): case for suite in report for case in suite}
    totals = report.tests, report.failures, report.errors
    assert totals == (len(cases), 2 + 1 + 8, 1) == (18, 11, 1)
    assert cases["ada.alphabeta", "alphabeta: value"].is_passed
    (failure,) = cases["ada.alphabeta", "alphabeta: pruning"].result
    assert isinstance(failure, Failure)
    assert "could have pruned" in failure.text
    assert isinstance(cases["sam", "submission"].result[0], Error)
    assert "No search.py" in cases["jo", "submission"].result[0].text
    scores = [{p.name: p.value for p in suite.properties()}.get("score") for suite in report]
    assert scores == [f"{unpruned().score:g}", None, None, "0"]


def test_a_students_text_stays_text_and_is_bounded():
    hostile = "]]></failure><testcase name='forged'/>\x00\x1b[2J\ud800\uffff&"
    result = replace(with_finding(Finding(hostile + "x" * 10**6)), notes=(Note("y" * 10**6),))
    xml, results = both(result)
    (suite,) = JUnitXml.fromstring(xml.encode())
    assert len(list(suite)) == 8
    assert any("]]></failure><testcase" in each.text for case in suite for each in case.result)
    for text in (xml, results):
        assert len(text) < 30_000
        assert unpruned().tasks[1].lesson.title in text


@pytest.mark.parametrize(
    ("reveal", "shown"), [("hints", [1, 1, 1]), ("evidence", [0, 1, 1]), ("score", [0, 0, 0])]
)
def test_only_what_the_assignment_reveals_is_written(reveal, shown):
    hidden = HiddenFailure("alphabeta", "ties", {}, "STAFF ONLY")
    staff = StaffEvidence({"search.py": "STAFF ONLY"}, {}, (hidden,))
    for text in both(replace(unpruned(), staff=staff), replace(ABOUT, reveal=reveal)):
        parts = unpruned().tasks[1].lesson.title, "could have pruned", "deep cuts"
        assert [part in text for part in parts] == shown
        assert "STAFF ONLY" not in text


def test_gradescope_tests_add_up_even_with_a_cap():
    tasks = tuple(Cap("", 3).applied_to(task) for task in unpruned().tasks)
    results = gradescope_results(ABOUT, replace(unpruned(), tasks=tasks, score=94))
    assert results["score"] == sum(test["score"] for test in results["tests"]) == 94
    assert sum(test["max_score"] for test in results["tests"]) == 100
    for part in (results, *(test for test in results["tests"] if "<img" not in test["output"])):
        assert {value for key, value in part.items() if key.endswith("_format")} == {"text"}


def test_gradescope_tests_can_be_unscored_and_hidden():
    tests = gradescope_tests(ABOUT, unpruned(), visibility="hidden", scored=False, prefix="Public ")
    failed = [test["name"] for test in tests if test["status"] == "failed"]
    assert failed == ["Public alphabeta: pruning", "Public alphabeta_cutoff: pruning"]
    assert {(test["visibility"], "score" in test) for test in tests} == {("hidden", False)}


def test_a_fault_is_never_a_zero_on_gradescope():
    for results in (gradescope_results(ABOUT, FAULT), entry_results(ABOUT, entry_of(FAULT))):
        # Its specification needs a score or a test, and allows a test with no score.
        (test,) = results["tests"]
        assert not {"score", "max_score"} & {*results, *test}
        assert "not a zero" in results["output"]


def test_gradescope_gets_the_adjusted_score_and_its_reason():
    adjustment = Adjustment(None, None, ("Marked by hand.",))
    results = entry_results(ABOUT, replace(entry_of(FAULT), score=55, adjustment=adjustment))
    assert (results["score"], results["output"]) == (55, "Marked by hand.")
