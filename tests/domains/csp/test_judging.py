"""What is accepted, what is paid for, and what is shown."""

import random
import subprocess
import sys

import pytest

from benchmarks.accuracy import CORPUS, Sample
from grader.assignment.building import build_suite
from grader.assignment.loading import load_assignment
from grader.contract.scoring import score_task, settled_verdicts
from grader.contract.suite import needs_of_judges
from grader.core.case import Outcome, Run
from grader.domains.csp.faults import LARGE
from grader.domains.csp.mistakes import MISTAKES
from grader.figures.pictures import UNDRAWABLE, picture_html, picture_text
from grader.grading.verification import model_result
from grader.sandbox.dependencies import code_for
from reference.graph_search import distances
from tests.domains.csp.solvers import CROSSWORD, CSP, graded, losses, right, task_table, written
from tests.support import grade_source, suite_of, task_of

BOTH = pytest.mark.parametrize("name", [CSP, CROSSWORD])
NO_PRUNING = ("domains[x].remove(value)\n            removed = True", "pass")
BEST_VARIABLE = "return min(remaining,"
NEVER_NONE = ("return explore(csp, csp.domains, {})", "return explore(csp, csp.domains, {}) or {}")


@pytest.mark.parametrize(
    ("edits", "faulty"),
    [
        ([], set()),
        ([NO_PRUNING], {"revise"}),
        ([NO_PRUNING, NEVER_NONE], {"revise", "backtrack"}),
        ([(BEST_VARIABLE, "return oops(remaining,")], {"select_variable"}),
        ([("    return True\n", "")], {"ac3"}),
    ],
)
@pytest.mark.slow
def test_a_fault_is_paid_for_once(edits, faulty):
    assert set(losses(CSP, right(CSP, *edits))) == faulty


@pytest.mark.slow
def test_a_faulty_method_is_stood_in_for():
    source = right(CROSSWORD, ("return all(variable in", "return any(variable in"))
    assert set(losses(CROSSWORD, source)) == {"assignment_complete"}


def test_without_follow_through_the_caller_pays_too(tmp_path):
    tables = [task_table(CSP, role, "follow_through = false") for role in ("revise", "ac3")]
    assignment = written(tmp_path, *tables)
    assert graded(assignment, right(CSP, NO_PRUNING)).score == 0
    assert [part.stand_in for part in build_suite(assignment).tasks] == [None, None]


def test_revise_cannot_be_had_from_the_stand_in_for_ac3():
    source = """
from csp import CSP
def ac3(csp, domains): return None
def revise(csp, domains, x, y):
    two = CSP({x: domains[x], y: domains[y]}, [(x, lambda a, b: csp.allows(x, a, y, b), y)])
    before, solvable = domains[x], ac3(two, two.domains)
    domains[x] = two.domains[x]
    return domains[x] != before
"""
    assert task_of(grade_source(source, CSP), "revise").score == 0


@BOTH
def test_the_child_is_sent_no_solver_and_no_judge(name):
    needs = needs_of_judges([domain.judge() for domain in load_assignment(name).kinds()], ())
    modules = {each.rpartition(".")[2] for each in code_for(needs.callers)}
    assert "convention" in modules
    assert modules.isdisjoint({"judge", "faults", "evidence", "domain", "csp_definitions"})


@pytest.mark.parametrize(
    "task", ["revise", "ac3", "order_domain_values", "select_unassigned_variable"]
)
def test_two_readings_may_not_be_mixed(task):
    part = next(part for part in suite_of(CROSSWORD).tasks if part.task.name == task)
    first, second = ([*map(m.run, part.cases)] for m in part.diagnostics.kind.models().right())

    def passes(runs):
        return score_task(
            part, settled_verdicts(part.judge, part.judge.assess_all(part.cases, runs))
        ).passed

    assert passes(first) and passes(second)
    mixtures = ([*first[:at], second[at], *first[at + 1 :]] for at in range(len(first)))
    mixed = next(runs for runs in mixtures if not passes(runs))
    assert (
        "not always the same one"
        in part.judge.doubt(part.judge.assess_all(part.cases, mixed)).cause
    )


@pytest.mark.parametrize("answer", ["True", "False", "None", "{}"])
@BOTH
@pytest.mark.slow
def test_a_constant_earns_next_to_nothing(name, answer):
    tasks = [part.task for part in suite_of(name).tasks]
    source = "".join(f"    def {task.name}(*given): return {answer}\n" for task in tasks)
    if name == CSP:
        source = "if True:\n" + source
    else:
        source = f"class CrosswordCreator:\n    def __init__(self, crossword): pass\n{source}"
    assert grade_source(source, name).score <= 5


ODD_ANSWERS = [None, 0, "A", [], [[]], [True, None], {"dict": [[[], 1]]}, {"dict": [["A", []]]}]


@BOTH
def test_no_answer_is_too_odd_to_be_judged_and_shown(name):
    for part in suite_of(name).tasks:
        judge, case = part.judge, part.cases[0]
        x = next(iter(case.visible["domains"]))
        reports = [[odd, [[x, ["?", None]]], [odd]] for odd in [*ODD_ANSWERS, {"dict": [[x, []]]}]]
        for run in (Run(Outcome.RETURNED, raw) for raw in [*ODD_ANSWERS, *reports]):
            for criterion in judge.assess(case, run).failed:
                assert judge.assess(case, run).finding(criterion).problem
                assert judge.assess(case, run).snippet(criterion).checks
                picture = judge.assess(case, run).picture()
                assert UNDRAWABLE not in picture_html(picture) + picture_text(picture)


def test_a_wrongly_kept_value_is_drawn_and_explained():
    source = right(CSP, ("arcs.extend((z, x) for z in csp.neighbors(x) if z != y)", "pass"))
    task = task_of(grade_source(source, CSP), "ac3")
    assert task.diagnosis == "arcs-not-queued-again"
    assert len(task.counterexample["domains"]) == 3
    heading, *rows = task.finding.picture.data["table"]
    assert heading == ["Variable", "Before", "After yours", "Should be", "Wrongly kept"]
    ((x, before, after, should_be, kept),) = (row for row in rows if row[-1])
    assert {kept} == set(after.split(", ")) - set(should_be.split(", ")) < set(before.split(", "))
    assert f"wrongly kept `{kept}` in the domain of `{x}`" in task.finding.problem


def test_what_a_student_puts_in_a_domain_stays_text():
    source = "def revise(csp, domains, x, y): domains[x].add('<img>')"
    page = picture_html(task_of(grade_source(source, CSP), "revise").finding.picture)
    assert "&lt;img&gt;" in page and "<img>" not in page


def large_problems():
    part = suite_of(CSP).tasks[-1]
    return [part.judge.convention.network(c.visible) for c in part.cases if c.family == LARGE]


def test_forward_checking_never_backs_up_on_a_large_problem_in_any_order():
    shuffled = random.Random(0).sample
    for csp in large_problems() * 5:
        live = csp.domains
        for x in shuffled(csp.variables, len(live)):
            tries = (
                live | {y: {b for b in live[y] if csp.allows(x, a, y, b)} for y in live} | {x: {a}}
                for a in shuffled(sorted(live[x]), len(live[x]))
            )
            live = next((each for each in tries if all(each.values())), None)
            assert live is not None


def test_plain_backtracking_needs_a_hundred_times_the_limit():
    """It starts with a pair that leaves Z0 nothing, and learns so only after every other A and B.
    Ten million steps a second is more than Python can do."""
    problems = large_problems()
    for csp in problems:
        first, second, *between = csp.variables[: csp.variables.index("Z0")]
        assert not any(
            csp.allows(first, 0, "Z0", z) and csp.allows(second, 0, "Z0", z) for z in range(5)
        )
        early = {first, second, *between}
        pairs = [(x, y) for x in early for y in early.intersection(csp.neighbors(x))]
        assert all(
            csp.allows(x, a, y, b) for x, y in pairs for a in csp.domains[x] for b in csp.domains[y]
        )
        steps = min(len(csp.domains[x]) for x in between) ** len(between)
        assert steps > 100 * suite_of(CSP).tasks[-1].task.limits.cpu_seconds * 10**7
    assert len(problems) == 2


def test_a_large_problem_has_no_unconnected_parts_and_no_telling_degree():
    for csp in large_problems():
        assert len(distances(csp.variables[:1], csp.neighbors)) == len(csp.variables)
        by_degree = sorted(csp.variables, key=lambda x: -len(csp.neighbors(x)))
        assert [x[0] == "Z" for x in by_degree] == [False] * 28 + [True] * 14


@BOTH
def test_every_mistake_has_a_lesson(name):
    assert {
        each.name for part in suite_of(name).tasks for each in part.diagnostics.wrong_models
    } <= {each.name for each in MISTAKES}


@BOTH
@pytest.mark.slow
def test_the_cases_do_not_depend_on_the_order_of_sets(name):
    script = f"from tests.support import *; print([(c.visible, c.expected) for p in suite_of({name!r}).tasks for c in p.cases])"  # noqa: E501
    printed = {
        subprocess.check_output([sys.executable, "-c", script], env={"PYTHONHASHSEED": seed})
        for seed in "12"
    }
    assert len(printed) == 1


@BOTH
@pytest.mark.parametrize("seed", "abc")
@pytest.mark.slow
def test_every_mistake_is_caught_and_every_style_accepted(name, seed):
    assignment = load_assignment(name)
    for domain, part in zip(assignment.kinds(), build_suite(assignment, seed).tasks, strict=True):
        assert all(model_result(part, model).passed for model in domain.models().right())
        assert [m.name for m in domain.models().wrong() if model_result(part, m).passed] == []


def test_luck_at_ties_does_not_hide_domains_that_are_not_restored():
    """With four cases for each mistake, this search never had to back up on this seed."""
    sample = Sample(CORPUS / CROSSWORD / "wrong" / "domains-not-restored.1.py")
    assert sample.is_judged_rightly(sample.grade("9"))


def test_the_order_of_a_set_is_no_part_of_a_heuristics_behaviour():
    part = next(p for p in suite_of(CROSSWORD, None).tasks if p.task.name == "order_domain_values")
    case = part.cases[0]
    words = case.visible["domains"][case.visible["x"]]
    first, second = (Run(Outcome.RETURNED, [words, [], notes]) for notes in (words, words[::-1]))
    assert first != second
    assert part.judge.assess(case, first).observed == part.judge.assess(case, second).observed
