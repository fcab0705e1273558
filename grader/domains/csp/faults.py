"""What is wrong with an answer, under one reading of the handout. A reading is:

for a step that prunes   (the flag, each variable's values afterwards)
for a heuristic          for each choice, a key by which the best come first
for `backtrack`          one solution, or None
for the rest             yes or no
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from itertools import combinations, pairwise
from typing import Any, NamedTuple

from grader.core.case import Case
from grader.core.text import shown
from grader.domains.csp.convention import PRUNING_STEPS, YES_OR_NO, Problem, StepConvention

# The family of problems that only a search with inference finishes.
LARGE = "large problems"


class Answer(NamedTuple):
    """`domains` are those after the call. For `order_values`, `notes` are the values in the order
    of their set, and otherwise they come from `tracing`."""

    returned: Any
    domains: Mapping[str, frozenset[Any]]
    notes: list[Any]

    @property
    def flag(self) -> bool | None:
        """A step that answers yes or no is reported as [its truth, what it returned]."""
        match self.returned:
            case [bool(truth), _]:
                return truth
        return None


NO_ANSWER = Answer(None, {}, [])


def read_answer(raw: Any) -> Answer:
    try:
        returned, domains, notes = raw
        return Answer(returned, {x: frozenset(each) for x, each in domains}, list(notes))
    except (TypeError, ValueError):
        return NO_ANSWER


def faults(convention: StepConvention, case: Case, answer: Answer, reading: Any) -> dict[str, str]:
    """For each criterion on which the case bears, a key for why it fails, or ""."""
    step = convention.settings.step
    if step in PRUNING_STEPS:
        flag, domains = reading
        found = {"flag": "" if answer.flag is flag else "flag"}
        if all(domains.values()) or step == "enforce_node_consistency":
            found["domains"] = min((how for how, *_ in misplaced(answer, domains)), default="")
        return found
    if step in YES_OR_NO:
        return {"answer": "" if answer.flag is reading else str(reading)}
    if step != "backtrack":
        return {"answer": ranking_fault(step, answer.returned, reading)}
    if answer.returned is None:
        why = "missed" if reading else ""
    elif (solution := as_assignment(answer.returned)) is None:
        why = "form"
    else:
        why = "invalid" if any(flaws(convention, case.visible, solution, whole=True)) else ""
    return {"answer": why, "effort": why}


def misplaced(answer: Answer, right: Mapping[str, Any]) -> Iterator[tuple[str, str, Any]]:
    """("removed" or "kept", variable, value) for each value that was wrongly removed or kept."""
    for x, values in right.items():
        theirs = answer.domains.get(x, frozenset())
        yield from (("removed", x, a) for a in values if a not in theirs)
        yield from (("kept", x, a) for a in sorted(theirs.difference(values), key=repr))


def ranking_fault(step: str, returned: Any, ranking: Mapping[Any, Any]) -> str:
    choices = list(ranking)
    if step == "select_variable":
        if returned not in choices:
            return "form"
        return "" if ranking[returned] == min(ranking.values()) else "rank"
    whole = type(returned) is list and len(returned) == len(choices)
    if not whole or any(a not in returned for a in choices):
        return "form"
    return "rank" if any(ranking[a] > ranking[b] for a, b in pairwise(returned)) else ""


def as_assignment(returned: Any) -> dict[str, Any] | None:
    try:
        assignment = dict(returned["dict"])
    except (TypeError, ValueError, KeyError):
        return None
    return assignment


def flaws(
    convention: StepConvention, problem: Problem, chosen: Mapping[str, Any], *, whole: bool = False
) -> Iterator[tuple[str, ...]]:
    """A sentence for each broken rule, and the variables that it is about. With `whole`, every
    variable must have a value, and keep the one that it was given."""
    csp, sound = convention.network(problem), {}
    for x, a in chosen.items():
        if x not in csp.domains:
            yield (f"`{shown(x)}` is not a variable.",)
        elif whole and problem.get("assignment", {}).get(x, a) != a:
            yield f"`{x}` was given a value, and no longer has it.", x
        elif a in list(csp.domains[x]):
            sound[x] = a
        elif convention.all_different and type(a) is str and a in problem["domains"][x]:
            yield f"`{shown(a)}` is the wrong length for `{x}`.", x
        else:
            yield f"`{shown(a)}` is not a value that `{x}` may take.", x
    yield from ((f"`{x}` has no value.", x) for x in csp.variables if whole and x not in chosen)
    for (x, a), (y, b) in combinations(sound.items(), 2):
        if not csp.allows(x, a, y, b):
            yield f"`{x}` = `{shown(a)}` and `{y}` = `{shown(b)}` cannot stand together.", x, y
        elif convention.all_different and a == b:
            yield f"`{x}` and `{y}` have the same word.", x, y
