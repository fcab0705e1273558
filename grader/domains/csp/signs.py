"""Tests for the mistakes whose answers depend on an order or a tie that the student may choose.

No one model can match those, so each is known by what holds for all of its forms. `mistakes` lists
the tests in order of precedence, and each may assume that the earlier ones were false.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from grader.domains.csp import tracing
from grader.domains.csp.convention import words_of
from grader.domains.csp.faults import as_assignment
from grader.domains.csp.judge import StepAssessment
from grader.domains.csp.ranking_signs import ranks_as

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
    return fails_only_with_a_zero or ranks_as("falsy-value-as-unassigned", runs)


def _has_a_zero(each: StepAssessment) -> bool:
    return any(0 in values for values in each.case.visible["domains"].values())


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


def empties_uncrossed_pairs(runs: Runs) -> bool:
    """Wherever x and y share no constraint, x loses every value. Elsewhere it can keep some."""
    if "removed" not in _reasons(runs, "revise"):
        return False
    emptied: dict[bool, set[bool]] = {False: set(), True: set()}
    for each in runs:
        problem = each.case.visible
        crosses = problem["y"] in each.convention.network(problem).neighbors(problem["x"])
        emptied[crosses].add(each.answer.domains.get(problem["x"]) == frozenset())
    return emptied[False] == {True} and False in emptied[True]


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


def _full_but_invalid(runs: Runs) -> list[dict[str, str]]:
    """The invalid solutions of crosswords, provided that each gives every variable a word."""
    found = []
    for each in runs:
        if each.convention.all_different and "invalid" in each.reasons:
            domains, solution = each.case.visible["domains"], as_assignment(each.answer.returned)
            words = words_of(each.case.visible)
            if not solution or any(solution.get(x) not in words for x in domains):
                return []
            found.append(solution)
    return found


def _has_too_few_words(each: StepAssessment) -> bool:
    """So few that even a search which checks only its free choices finds no solution."""
    domains = each.case.visible["domains"]
    has_a_choice = all(len(words) > 1 for words in domains.values())
    return has_a_choice and len(words_of(each.case.visible)) + 2 <= len(domains)


def never_refuses_a_repeat(runs: Runs) -> bool:
    solutions = _full_but_invalid(runs)
    if not solutions or any(len(set(each.values())) == len(each) for each in solutions):
        return False
    scarce = list(filter(_has_too_few_words, runs))
    return bool(scarce) and all("invalid" in each.reasons for each in scarce)


def places_words_unchecked(runs: Runs) -> bool:
    """It checks the words that it chooses freely, and still returns some invalid solutions."""
    scarce = list(filter(_has_too_few_words, runs))
    return bool(_full_but_invalid(runs) and scarce) and not _failed(scarce)
