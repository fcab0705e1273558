import pytest

from grader.core.scoring import AllBut, AtLeastOne, EveryCase, Mark, PartCredit, RareFaults, Share


def earned(rule, reasons):
    """A letter is a case that failed for that reason, and a dot one that passed."""
    marks = rule.settle([Mark(c == ".", c.strip("."), True, c == ".", 1) for c in reasons])
    return 1 if all(mark.passed for mark in marks) else rule.part_credit(marks)


@pytest.mark.parametrize(
    ("rule", "shares"),
    [
        (EveryCase(), {"...": 1, "..x": 0}),
        (AllBut(1, "m"), {"..m": 1, ".mm": 0, "..x": 0}),
        (AtLeastOne("u"), {"uu.": 1, "uuu": 0, "ux.": 0}),
        (PartCredit(), {"...x": 0.375, "xxxx": 0}),
        (PartCredit(nothing=0.5), {"...x": 0.25, "..xx": 0}),
        (Share(0.25, 0.75, ("b",)), {"...b": 1, "..bb": 0.25, "...x": 0.5}),
    ],
)
def test_what_a_family_earns(rule, shares):
    assert {reasons: earned(rule, reasons) for reasons in shares} == shares


@pytest.mark.parametrize(("failures", "score"), [(0, 10), (1, 6), (4, 1.5), (5, 0), (20, 0)])
def test_a_rarer_fault_costs_less(failures, score):
    marks = [Mark(False)] * failures + [Mark(True)] * (20 - failures)
    assert RareFaults().score(10, [marks]) == score
