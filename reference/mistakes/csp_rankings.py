"""How the two heuristics of a constraint solver rank their choices, with any set of faults.

A fault is a mistake's name, or a phrase for one of its forms. With no fault, a ranking is right.
"""

from __future__ import annotations

from collections.abc import Collection
from typing import Any

from reference import csp as right
from reference.csp import Assignment, Domains, Network

# For each variable or value that could be chosen, a key by which the best come first.
Ranking = dict[Any, Any]

FALSY = ("falsy-value-as-unassigned", "0 may be chosen", "0 adds to a degree")


def taken(faults: Collection[str], assignment: Assignment) -> Assignment:
    """The part of the assignment that code with these faults sees."""
    return {x: a for x, a in assignment.items() if a or "falsy-value-as-unassigned" not in faults}


def variable_ranking(
    faults: Collection[str], csp: Network, domains: Domains, assignment: Assignment
) -> Ranking:
    def has(*forms: str) -> bool:
        return any(form in faults for form in forms)

    truthy = taken(FALSY, assignment)
    assigned = truthy if has("0 may be chosen") else taken(faults, assignment)
    counted = truthy if has("0 adds to a degree") else taken(faults, assignment)
    counted = {} if has("assigned-neighbours-counted") else counted
    live = csp.domains if has("original-domains-read") else domains
    sizes = {x: len(live[x]) for x in csp.variables if x not in assigned or has("assigned-chosen")}
    ordered = sorted(sizes.values())
    best_tie, any_tie = ordered[:1] == ordered[1:2], len(set(ordered)) < len(ordered)
    if best_tie and has("degree of any variable if the best tie"):
        sizes = dict.fromkeys(csp.variables, 0)
    elif (
        has("degree alone")
        or (best_tie and has("degree alone if the best tie"))
        or (any_tie and has("degree alone if any two tie"))
    ):
        sizes = dict.fromkeys(sizes, 0)

    def key(x: Any) -> Any:
        size = sizes[x]
        degree = 0 if has("degree-ignored") else right.degree(csp, counted, x)
        size *= -1 if has("order-reversed", "wholly reversed") else 1
        degree *= 1 if has("lowest-degree-chosen", "wholly reversed") else -1
        return (degree, size) if has("degree-before-size") else (size, degree)

    return {x: key(x) for x in sizes}


def value_ranking(
    faults: Collection[str], csp: Network, domains: Domains, assignment: Assignment, x: Any
) -> Ranking:
    live = csp.domains if "original-domains-read" in faults else domains
    others = _values_at_stake(faults, csp, live, assignment, x)

    def clash(a: Any, y: Any, b: Any) -> bool:
        if "only-equal-values-counted" in faults or "equal values anywhere" in faults:
            return bool(a == b)
        return not (
            csp.allows(x, b, y, a) if "values-swapped" in faults else csp.allows(x, a, y, b)
        )

    def key(a: Any) -> int:
        lost = [y for y, b in others if clash(a, y, b)]
        if "emptied neighbours" in faults:
            lost = [y for y in set(lost) if lost.count(y) == len(live[y])]
        count = len(set(lost) if "neighbours-counted-once" in faults else lost)
        return -count if "order-reversed" in faults else count

    return {a: key(a) for a in sorted(domains[x])}


def _values_at_stake(
    faults: Collection[str], csp: Network, live: Domains, assignment: Assignment, x: Any
) -> list[tuple[Any, Any]]:
    """Each value that is compared with those of `x`, after its variable."""
    around = csp.variables if "equal values anywhere" in faults else csp.neighbors(x)
    if "assigned values" in faults:
        return [(y, assignment[y]) for y in around if y in assignment]
    if "only-assigned-neighbours-counted" in faults:
        return [(y, b) for y in around if y in assignment for b in live[y]]
    skipped = {} if "assigned-neighbours-counted" in faults else taken(faults, assignment)
    return [(y, b) for y in around if y not in skipped for b in live[y]]
