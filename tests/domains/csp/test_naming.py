"""Each form of a mistake gets its name, and code that only looks like a mistake gets none."""

import pytest

from tests.domains.csp.solvers import CROSSWORD, CSP, losses

CREATOR = """\
from crossword import *

class CrosswordCreator:
    def __init__(self, crossword):
        self.crossword = crossword

    def agree(self, x, a, y, b):
        place = self.crossword.overlaps[x, y]
        return place is None or a[place[0]] == b[place[1]]

    def consistent(self, assignment):
        chosen = assignment.items()
        apart = (a != b and self.agree(x, a, y, b) for x, a in chosen for y, b in chosen if x != y)
        return all(len(a) == x.length for x, a in chosen) and all(apart)
"""
SELECT = """
    def select_unassigned_variable(self, assignment):
        free = [x for x in self.crossword.variables if x not in assignment]
        around = self.crossword.neighbors
        size, degree = lambda x: len(self.domains[x]), lambda x: len(around(x))
        tied = [x for x in free if size(x) == min(map(size, free))]
        return {}
"""
ORDER = """
    def order_domain_values(self, x, assignment):
        domains, around = self.domains, self.crossword.neighbors(x)
        free, assigned = around - set(assignment), around & set(assignment)
        lost = lambda a, y: sum(not self.agree(x, a, y, b) for b in domains[y])
        return sorted(domains[x], key=lambda a: {})
"""
REVISE = """
    def revise(self, x, y):
        before, crosses = self.domains[x], self.crossword.overlaps[x, y] is not None
        fits = lambda a: any(self.agree(x, a, y, b) for b in self.domains[y])
        self.domains[x] = set(filter(lambda a: {}, before))
        return self.domains[x] != before
"""
AC3 = """
    def ac3(self, arcs=None):
        around = self.crossword.neighbors
        queue = [(x, y) for x in self.domains for y in around(x)] if arcs is None else list(arcs)
        while queue:
            x, y = queue.pop({})
            if self.revise(x, y):
                if not self.domains[x]:
                    return False
                queue += {}
        return True
"""
BACKTRACK = """
    def backtrack(self, assignment):
        free = [x for x in self.domains if x not in assignment]
        if not free:
            return assignment
        x = min(free, key=lambda x: len(self.domains[x]))
        for a in sorted(self.domains[x]):
            wider = assignment | dict.fromkeys([x], a)
            if {} and (solution := self.backtrack({})):
                return solution

    def crossings_agree(self, chosen):
        return all(self.agree(x, chosen[x], y, chosen[y]) for x in chosen for y in chosen if x != y)

    def with_forced_words(self, chosen, x, candidates):
        forced = dict(chosen)
        for y in set(candidates) - set(chosen):
            left = [b for b in self.domains[y] if self.agree(x, chosen[x], y, b)]
            if len(left) == 1:
                forced[y] = left[0]
        return forced
"""


def name_of(task, methods):
    return losses(CROSSWORD, CREATOR + methods)[task]


@pytest.mark.parametrize(
    ("choice", "name"),
    [
        ("max(free, key=degree) if tied[1:] else tied[0]", "degree-among-all-on-a-tie"),
        ("min(free, key=degree) if tied[1:] else tied[0]", "degree-among-all-on-a-tie"),
        ("max(self.domains, key=degree) if tied[1:] else tied[0]", "degree-among-all-on-a-tie"),
        (
            "max(free, key=degree) if len(set(map(size, free))) < len(free) else tied[0]",
            "degree-among-all-on-a-tie",
        ),
        ("max(free, key=degree)", "degree-before-size"),
        ("max(free, key=lambda x: x.length)", "domain-sizes-ignored"),
        ("free[0]", "domain-sizes-ignored"),
        ("tied[0]", "degree-ignored"),
        ("max(tied, key=lambda x: x.length)", "degree-ignored"),
        ("max(tied[:2], key=degree)", "some-ties-unbroken"),
        ("max(free, key=degree) if tied == free else tied[0]", "some-ties-unbroken"),
        ("max(free, key=size)", "order-reversed"),
        ("min(self.domains, key=size)", "assigned-chosen"),
        ("min(free, key=lambda x: size(x) - degree(x))", None),
        ("min(free, key=lambda x: min(self.domains[x]))", None),
    ],
)
def test_a_choice_of_variable(choice, name):
    assert name_of("select_unassigned_variable", SELECT.format(choice)) == name


@pytest.mark.parametrize(
    ("key", "name"),
    [
        ("sum(a in domains[y] for y in around)", "only-equal-values-counted"),
        ("sum(a in domains[y] for y in domains)", "only-equal-values-counted"),
        ("sum(lost(a, y) for y in assigned)", "only-assigned-neighbours-counted"),
        (
            "sum(not self.agree(x, a, y, assignment[y]) for y in assigned)",
            "only-assigned-neighbours-counted",
        ),
        ("sum(lost(a, y) > 0 for y in free)", "neighbours-counted-once"),
        ("sum(lost(a, y) == len(domains[y]) for y in free)", "neighbours-counted-once"),
        ("a[1]", None),
        ("a.count('E')", None),
        ("max((lost(a, y) for y in free), default=0)", None),
    ],
)
def test_an_order_of_values(key, name):
    assert name_of("order_domain_values", ORDER.format(key)) == name


@pytest.mark.parametrize(
    ("stays", "name"), [("crosses and fits(a)", "uncrossed-pair-emptied"), ("False", None)]
)
def test_a_pair_that_does_not_cross(stays, name):
    assert name_of("revise", REVISE.format(stays)) == name


@pytest.mark.parametrize("end", [0, -1])
@pytest.mark.parametrize(
    ("arcs", "name"),
    [
        ("[(x, z) for z in around(x)]", "arcs-queued-backwards"),
        ("[(x, z) for z in around(x) - {y}]", "arcs-queued-backwards"),
        ("[(x, z) for z in around(x) if (x, z) not in queue]", "arcs-queued-backwards"),
        ("[(x, z) for z in self.domains if z != x]", "arcs-queued-backwards"),
        ("[(z, y) for z in around(y) - {x}]", None),
    ],
)
def test_the_arcs_that_are_queued_again(end, arcs, name):
    assert name_of("ac3", REVISE.format("fits(a)") + AC3.format(end, arcs)) == name


def test_an_empty_domain_is_overlooked_beside_another_mistake():
    source = REVISE.format("fits(a)") + AC3.format(0, "[(z, y) for z in around(y) - {x}]")
    source = source.replace("not self.domains[x]", "self.domains[x] is None")
    assert name_of("ac3", source) == "wipe-out-not-reported"


@pytest.mark.parametrize(
    ("test", "passed_on", "name"),
    [
        ("self.consistent(assignment)", "wider", "forced-words-unchecked"),
        (
            "self.consistent(wider)",
            "self.with_forced_words(wider, x, self.crossword.neighbors(x))",
            "forced-words-unchecked",
        ),
        (
            "self.consistent(wider)",
            "self.with_forced_words(wider, x, self.domains)",
            "forced-words-unchecked",
        ),
        ("self.crossings_agree(wider)", "wider", "repeats-allowed"),
    ],
)
def test_a_solution_that_breaks_a_rule(test, passed_on, name):
    assert name_of("backtrack", BACKTRACK.format(test, passed_on)) == name


def test_a_tie_that_opens_the_choice_in_any_problem():
    source = """
def select_variable(csp, domains, assignment):
    free = sorted((x for x in domains if x not in assignment), key=lambda x: len(domains[x]))
    if free[1:] and len(domains[free[0]]) == len(domains[free[1]]):
        return max(free, key=lambda x: len(set(csp.neighbors(x)) & set(free)))
    return free[0]
"""
    assert losses(CSP, source)["select_variable"] == "degree-among-all-on-a-tie"
