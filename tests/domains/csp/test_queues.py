"""Faults in the queue of `ac3`, alone and beside another."""

import pytest

from tests.domains.csp.solvers import CROSSWORD, CSP, graded, task_table, written

METHODS = """\
from crossword import *

class CrosswordCreator:
    def __init__(self, crossword):
        self.crossword = crossword

    def ac3(self, arcs=None):
        every = [pair for pair, place in self.crossword.overlaps.items() if place]
        queue = every if arcs is None else list(arcs)
        while queue:
            x, y = queue.pop()
            if self.revise(x, y):
                if not self.domains[x]:
                    return False
                queue += [(z, x) for z in self.crossword.neighbors(x) - {y}]
        return True

    def revise(self, x, y):
        if self.crossword.overlaps[x, y] is None:
            return False
        (i, j), before = self.crossword.overlaps[x, y], len(self.domains[x])
        for word in sorted(self.domains[x]):
            found = False
            for other in self.domains[y]:
                found = found or word[i] == other[j]
            if not found:
                self.domains[x].remove(word)
        return len(self.domains[x]) < before
"""
FUNCTIONS = """\
def ac3(csp, domains):
    queue = [(x, y) for x in csp.variables for y in csp.neighbors(x)]
    while queue:
        x, y = queue.pop()
        if revise(csp, domains, x, y):
            if not domains[x]:
                return False
            queue += [(z, x) for z in csp.neighbors(x)]
    return True

def revise(csp, domains, x, y):
    before = domains[x]
    domains[x] = {a for a in before if any(csp.allows(x, a, y, b) for b in domains[y])}
    return domains[x] != before
"""
IGNORES = ("every if arcs is None else list(arcs)", "every")
BACKWARDS = ("(z, x)", "(x, z)")


def diagnosis(folder, name, role, changes):
    source = METHODS if name == CROSSWORD else FUNCTIONS
    for old, new in changes:
        assert old in source
        source = source.replace(old, new)
    table = task_table(name, role, points="domains = 1, flag = 1")
    faults = graded(written(folder, table), source).tasks[0].faults
    return next((fault.diagnosis for fault in faults if fault.diagnosis), None)


@pytest.mark.parametrize("name", [CSP, CROSSWORD])
@pytest.mark.parametrize(
    "ending", ["    return True", "        return True", "    else: return True"]
)
def test_a_return_inside_the_loop(name, ending, tmp_path):
    assert diagnosis(tmp_path, name, "ac3", [("return True", ending)]) == "returns-inside-loop"


@pytest.mark.parametrize(
    ("role", "mistake", "changes"),
    [
        ("ac3", "arcs-ignored", [IGNORES]),
        ("ac3", "arcs-ignored", [IGNORES, BACKWARDS]),
        ("ac3", "no-arcs-taken-as-all", [("if arcs is None", "if not arcs"), BACKWARDS]),
        ("ac3", "given-arcs-dropped", [("list(arcs)", "[]")]),
        ("ac3", "no-arc-revised", [("while queue", "while not queue and arcs")]),
        (
            "revise",
            "support-carried-over",
            [
                ("            found = False\n", ""),
                ("        for word", "        found = False\n        for word"),
            ],
        ),
        ("revise", "flag-means-something-else", [("len(self.domains[x]) < before", "True")]),
    ],
)
def test_a_method_is_named_for_the_mistake_in_its_example(role, mistake, changes, tmp_path):
    assert diagnosis(tmp_path, CROSSWORD, role, changes) == mistake
