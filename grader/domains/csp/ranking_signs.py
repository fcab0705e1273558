"""Tests for the mistakes in the two heuristics, from the choices that they make.

A heuristic may break ties as it likes, so it is compared with rankings and not with answers. But a
ranking with many ties fits code that has nothing to do with it. So each name needs positive
evidence: answers that its mistake forces. As in `signs`, the order in `mistakes` matters.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import permutations, product
from typing import Any

from grader.domains.csp.convention import HEURISTICS, Problem
from grader.domains.csp.faults import ranking_fault
from grader.domains.csp.judge import StepAssessment
from grader.domains.csp.worlds.csp import CSP

Runs = Sequence[StepAssessment]
Ranking = Mapping[Any, Any]

# Fewer answers than this could fit a mistake by chance.
ENOUGH = 4


def _ranked(runs: Runs, *steps: str) -> Runs:
    """The runs of these steps on diagnostic cases, provided that some run fails."""
    if not any(each.failed for each in runs):
        return []
    return [each for each in runs if each.step in steps and each.case.expected.wrong_rankings]


def _best(ranking: Ranking) -> set[Any]:
    least = min(ranking.values())
    return {choice for choice, key in ranking.items() if key == least}


def _fits(each: StepAssessment, ranking: Ranking) -> bool:
    if not ranking:
        return each.run.error_type == "IndexError"
    return not ranking_fault(each.step, each.answer.returned, ranking)


def forces_a_failure(step: str, readings: Sequence[Ranking], ranking: Ranking) -> bool:
    """Whether every answer that fits the ranking is wrong, under each reading."""

    def contradicts(right: Ranking) -> bool:
        if step == "select_variable":
            return _best(ranking).isdisjoint(_best(right))
        pairs = permutations(ranking, 2)
        return any(ranking[a] < ranking[b] and right[a] > right[b] for a, b in pairs)

    return not ranking or all(map(contradicts, readings))


def _explains(runs: Runs, rankings: Sequence[Ranking]) -> bool:
    forced = (
        forces_a_failure(each.step, each.case.expected.readings, ranking)
        for each, ranking in zip(runs, rankings, strict=True)
    )
    return all(map(_fits, runs, rankings)) and sum(forced) >= ENOUGH


def ranks_as(mistake: str, runs: Runs) -> bool:
    """Whether the mistake is in each of the simplest wrong rankings that explain every answer."""
    simplest = _simplest_fitting(tuple(_ranked(runs, *HEURISTICS)))
    return bool(simplest) and all(mistake in names for names in simplest)


# Each mistake asks in turn.
@lru_cache(maxsize=1)
def _simplest_fitting(ranked: Runs) -> list[tuple[str, ...]]:
    fitting = []
    for form in zip(*(each.case.expected.wrong_rankings for each in ranked), strict=True):
        names, _ = form[0]
        if _explains(ranked, [ranking for _, ranking in form]):
            fitting.append(names)
    fewest = min(map(len, fitting), default=0)
    return [names for names in fitting if len(names) == fewest]


# `order_values`.


def leaves_values_unordered(runs: Runs) -> bool:
    """The values always come back as their set gives them, or sorted."""
    ranked = _ranked(runs, "order_values")
    return len(ranked) >= ENOUGH and all(
        each.answer.returned in (each.answer.notes, sorted(each.case.expected.readings[0]))
        for each in ranked
    )


# `select_variable`.


def _free_sizes(each: StepAssessment) -> dict[str, int]:
    return {x: len(each.case.visible["domains"][x]) for x in each.case.expected.readings[0]}


def _has_fewest_values(each: StepAssessment) -> bool:
    return not ranking_fault(each.step, each.answer.returned, _free_sizes(each))


def takes_the_first_free(runs: Runs) -> bool:
    ranked = _ranked(runs, "select_variable")
    return len(ranked) >= ENOUGH and all(
        each.answer.returned == next(iter(_free_sizes(each))) for each in ranked
    )


def ignores_sizes(runs: Runs) -> bool:
    """On problems that differ only in their domains, the same free variable is always chosen."""
    groups: dict[str, list[StepAssessment]] = {}
    for each in _ranked(runs, "select_variable"):
        if each.answer.returned not in list(_free_sizes(each)):
            return False
        problem = each.case.visible
        rest = {key: problem[key] for key in problem if key != "domains"}
        groups.setdefault(repr((list(problem["domains"]), rest)), []).append(each)
    if any(len({each.answer.returned for each in group}) > 1 for group in groups.values()):
        return False
    return sum(len(set(map(_has_fewest_values, group))) > 1 for group in groups.values()) >= ENOUGH


def last_by_degree(csp: CSP, problem: Problem, counts_assigned: bool) -> str | None:
    """Where all domains are the same size, the one variable of the lowest degree, if there is one.
    Code that compares the degrees of any two variables there does not choose it."""
    domains, assignment = problem["domains"], problem["assignment"]
    degrees = {
        x: sum(counts_assigned or y not in assignment for y in csp.neighbors(x))
        for x in domains
        if x not in assignment
    }
    last, *others = _best(degrees)
    is_a_tie = len(degrees) > 1 and len(set(map(len, domains.values()))) == 1
    return last if is_a_tie and not others else None


def _heeds_degree(runs: Runs) -> bool | None:
    """Whether it never takes the last by degree, in one sense of degree or the other. None unless
    every choice has the fewest values, and there are enough ties to tell."""
    ranked = _ranked(runs, "select_variable")
    if not all(map(_has_fewest_values, ranked)):
        return None
    taken: dict[bool, list[bool]] = {False: [], True: []}
    for each, counts_assigned in product(ranked, taken):
        problem = each.case.visible
        if last := last_by_degree(each.convention.network(problem), problem, counts_assigned):
            taken[counts_assigned].append(each.answer.returned == last)
    if any(len(each) < ENOUGH for each in taken.values()):
        return None
    return not all(map(any, taken.values()))


def ignores_degree(runs: Runs) -> bool:
    return _heeds_degree(runs) is False


def breaks_only_some_ties(runs: Runs) -> bool:
    return _heeds_degree(runs) is True
