"""Words and pictures agree. The tests of the corpus and the sample classes check this too."""

from dataclasses import replace

import pytest

from grader.assignment.loading import load_assignment
from grader.core.dice import Dice
from grader.core.results import Picture
from tests.pages.agreement import disagreements, disagreements_in
from tests.pages.examples import result_of

DRAWN = ["game-search", "aima-games", "berkeley-multiagent", "chance", "graph-search"]


def test_the_check_finds_what_a_picture_lacks():
    result = result_of("never prunes")
    finding = result.tasks[1].finding
    assert disagreements_in(result) == []
    for false in ("It read ZZ.", "It is worth 77.", "It read A (77).", "It returned `None`."):
        task = replace(result.tasks[1], finding=replace(finding, evidence=(false,)))
        assert disagreements_in(replace(result, tasks=(task,)))
    assert list(disagreements(replace(finding, picture=Picture("gone", finding.picture.data))))


@pytest.mark.slow
@pytest.mark.parametrize("name", DRAWN)
def test_on_the_models_with_larger_cases(name):
    found, checked = [], 0
    for domain in load_assignment(name).kinds():
        judge, dice = domain.judge(), Dice("agreement")
        cases = sorted(domain.cases(dice), key=domain.shrinker().size)[:15]
        for model in dice.shuffled(list(domain.models().wrong()))[:15]:
            for case in dice.shuffled(cases)[:2]:
                run = model.run(case)
                marks = judge.assess(case, run).verdict.marks if run.returned else {}
                for criterion in [each for each, mark in marks.items() if not mark.passed]:
                    finding = judge.assess(case, run).finding(criterion)
                    found += disagreements(
                        replace(finding, picture=judge.assess(case, run).picture())
                    )
                    checked += 1
    assert checked > 10 and found == []
