"""Tests for the mistakes whose answers depend on an order or a tie that the student may choose.

No one model can match those, so each is known by what holds for all of its forms. `mistakes` lists
the tests in order of precedence, and each may assume that the earlier ones were false.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from grader.domains.csp import tracing
from grader.domains.csp.convention import HEURISTICS
from grader.domains.csp.faults import ranking_fault
from grader.domains.csp.judge import StepAssessment

Runs = Sequence[StepAssessment]

# The family of the diagnostic cases that have a 0. Each has a twin that counts from 1.
WITH_A_TWIN = "from zero"


def _failed(runs: Runs) -> list[StepAssessment]:
    return [each for each in runs if each.failed]


def _reasons(runs: Runs, step: str) -> set[str]:
    """Why the runs fail. Empty if they are of another step."""
    return {reason for each in runs if each.step == step for reason in each.reasons}


# Any step.


def changes_a_set_in_its_loop(runs: Runs) -> bool:
    errors = {each.run.error_text for each in _failed(runs)}
    return errors == {"Set changed size during iteration"}


def takes_zero_for_unassigned(runs: Runs) -> bool:
    failed = _failed(runs)
    fails_only_with_a_zero = (
        any(each.case.family == WITH_A_TWIN for each in failed)
        and all(map(_has_a_zero, failed))
        and not all(map(_has_a_zero, runs))
    )
    return fails_only_with_a_zero or _wrong_heuristic(runs) == "falsy-value-as-unassigned"


def _has_a_zero(each: StepAssessment) -> bool:
    return any(0 in values for values in each.case.visible["domains"].values())


# The two heuristics.


def ranks_as(mistake: str, runs: Runs) -> bool:
    return _wrong_heuristic(runs) == mistake


def _wrong_heuristic(runs: Runs) -> str | None:
    """The mistake by whose ranking every answer is right."""
    ranked = [
        each for each in runs if each.step in HEURISTICS and each.case.expected.wrong_rankings
    ]
    if not ranked or not _failed(runs):
        return None
    step = ranked[0].step
    if step == "order_values" and all(e.answer.returned in _unordered(e) for e in ranked):
        return "values-not-ordered"
    if step == "select_variable" and all(e.answer.returned == _first_free(e) for e in ranked):
        return "variables-not-ranked"

    def fits(each: StepAssessment, ranking: Mapping[Any, Any]) -> bool:
        if not ranking:
            return each.run.error_type == "IndexError"
        return not ranking_fault(step, each.answer.returned, ranking)

    fitting = set()
    for form in zip(*(each.case.expected.wrong_rankings for each in ranked), strict=True):
        names, _ = form[0]
        if all(map(fits, ranked, (ranking for _, ranking in form))):
            fitting.add(names)
    # Whatever breaks a tie wrongly also fits this one.
    fitting = fitting - {("degree-ignored",)} or fitting
    simplest = [set(names) for names in fitting if len(names) == min(map(len, fitting))]
    return min(set.intersection(*simplest), default=None) if simplest else None


def _first_free(each: StepAssessment) -> Any:
    return next(iter(each.case.expected.readings[0]), None)


def _unordered(each: StepAssessment) -> list[Any]:
    """The values as their set gives them, and sorted."""
    return [each.answer.notes, sorted(each.case.expected.readings[0])]


# `revise`.


class _Removal(NamedTuple):
    """What a call did that had values to remove."""

    removed: int
    left: int
    flag: bool | None


def _removals(runs: Runs) -> list[_Removal]:
    return [
        _Removal(len(each.case.visible["domains"][x]) - len(left), len(left), each.answer.flag)
        for each in runs
        if each.case.expected.readings[0][0]
        for x, left in each.answer.domains.items()
        if x == each.case.visible["x"]
    ]


def stops_at_first_removal(runs: Runs) -> bool:
    only_keeps = _reasons(runs, "revise") == {"kept"}
    return only_keeps and {each.removed for each in _removals(runs)} == {1}


def flag_follows_last_value(runs: Runs) -> bool:
    if _reasons(runs, "revise") != {"flag"} or any(each.answer.flag for each in _failed(runs)):
        return False
    calls = _removals(runs)
    is_true_when_all_go = all(each.flag for each in calls if not each.left)
    flags_when_one_goes = {each.flag for each in calls if each.removed == 1 and each.left > 1}
    return is_true_when_all_go and flags_when_one_goes == {True, False}


def flag_is_wrongly_true(runs: Runs) -> bool:
    return _reasons(runs, "revise") == {"flag"} and all(each.answer.flag for each in _failed(runs))


def carries_support_over(runs: Runs) -> bool:
    """Once a value has found support, all that follow are kept. So every value goes where none has
    any, and elsewhere it is a matter of order."""
    reasons = _reasons(runs, "revise")
    if not reasons or not reasons <= {"kept", "flag"}:
        return False
    hopeless, kept = [], 0
    for each in runs:
        x, (_, right) = each.case.visible["x"], each.case.expected.readings[0]
        if not right[x] and len(each.case.visible["domains"][x]) > 1:
            hopeless.append(each.answer.domains.get(x))
        kept += "kept" in each.reasons and "pruned" not in each.case.visible
    return len(hopeless) > 1 and all(left == frozenset() for left in hopeless) and kept > 2


# `backtrack`.


def _any_noted(note: str, runs: Runs) -> bool:
    return any(note in each.answer.notes for each in runs)


def _leaves_domains_pruned(runs: Runs) -> bool:
    return _any_noted(tracing.LEFT_PRUNED, [each for each in runs if "missed" in each.reasons])


def _only_misses_solutions(runs: Runs) -> bool:
    return _reasons(runs, "backtrack") == {"missed"} and not _any_noted(tracing.LEFT_ASSIGNED, runs)


def leaves_variables_assigned(runs: Runs) -> bool:
    if not _reasons(runs, "backtrack"):
        return False
    return _any_noted(tracing.LEFT_ASSIGNED, runs) and not _leaves_domains_pruned(runs)


def never_restores_domains(runs: Runs) -> bool:
    return _only_misses_solutions(runs) and _leaves_domains_pruned(runs)


def tries_one_value(runs: Runs) -> bool:
    solves_some = any(each.answer.returned and not each.failed for each in runs)
    never_retries = _any_noted(tracing.WENT_DEEPER, runs) and not _any_noted(tracing.RETRIED, runs)
    return _only_misses_solutions(runs) and solves_some and never_retries
