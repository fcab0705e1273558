"""Binary constraint satisfaction: arc consistency, the ordering heuristics, and backtracking.

domain      the values that a variable may still take
arc         (x, y): the demand that each value of x has a supporting value of y
assignment  a value for some of the variables

Values are tried in sorted order wherever a heuristic leaves a tie.
"""

from collections import deque
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, Protocol

Domains = dict[Any, set[Any]]
Assignment = dict[Any, Any]
Arc = tuple[Any, Any]


class Network(Protocol):
    variables: list[Any]
    domains: Domains

    def neighbors(self, x: Any) -> list[Any]: ...

    def allows(self, x: Any, a: Any, y: Any, b: Any) -> bool: ...


def arcs_of(csp: Network) -> list[Arc]:
    return [(x, y) for x in csp.variables for y in csp.neighbors(x)]


def revise(csp: Network, domains: Domains, x: Any, y: Any) -> bool:
    """Remove the values of x that no value of y supports, and say whether there were any."""
    unsupported = {a for a in domains[x] if not any(csp.allows(x, a, y, b) for b in domains[y])}
    domains[x] = domains[x] - unsupported
    return bool(unsupported)


def ac3(csp: Network, domains: Domains, arcs: Iterable[Arc] | None = None) -> bool:
    """False as soon as a domain is empty. `arcs` are those that may be inconsistent."""
    queue = deque(arcs_of(csp) if arcs is None else arcs)
    while queue:
        x, y = queue.popleft()
        if revise(csp, domains, x, y):
            if not domains[x]:
                return False
            # What x lost supported nothing in y, but may have been the only support in z.
            queue.extend((z, x) for z in csp.neighbors(x) if z != y)
    return True


def degree(csp: Network, assignment: Assignment, x: Any) -> int:
    return sum(y not in assignment for y in csp.neighbors(x))


def select_variable(csp: Network, domains: Domains, assignment: Assignment) -> Any:
    """Minimum remaining values, with ties going to the highest degree."""
    unassigned = (x for x in csp.variables if x not in assignment)
    return min(unassigned, key=lambda x: (len(domains[x]), -degree(csp, assignment, x)))


def ruled_out(csp: Network, domains: Domains, assignment: Assignment, x: Any, a: Any) -> int:
    unassigned = (y for y in csp.neighbors(x) if y not in assignment)
    return sum(not csp.allows(x, a, y, b) for y in unassigned for b in domains[y])


def order_values(csp: Network, domains: Domains, assignment: Assignment, x: Any) -> list[Any]:
    """The least constraining value first."""
    return sorted(sorted(domains[x]), key=partial(ruled_out, csp, domains, assignment, x))


def forward_check(csp: Network, domains: Domains, x: Any) -> bool:
    """Prune the neighbours of x, which has just been assigned, and go no further."""
    for y in csp.neighbors(x):
        revise(csp, domains, y, x)
    return all(domains.values())


def check_ahead(csp: Network, domains: Domains, assignment: Assignment, x: Any) -> bool:
    """Forward checking as a step of its own, which is told the assignment."""
    for y in csp.neighbors(x):
        if y not in assignment:
            domains[y] = {b for b in domains[y] if csp.allows(x, assignment[x], y, b)}
    return all(domains.values())


def maintain_arc_consistency(csp: Network, domains: Domains, x: Any) -> bool:
    return ac3(csp, domains, [(y, x) for y in csp.neighbors(x)])


def backtrack(
    csp: Network,
    domains: Domains | None = None,
    assignment: Assignment | None = None,
    *,
    infer: Callable[[Network, Domains, Any], bool] = maintain_arc_consistency,
    all_different: bool = False,
) -> Assignment | None:
    """Any solution that extends the assignment, with which the domains must already agree."""
    domains, assignment = domains or csp.domains, assignment or {}
    if len(assignment) == len(csp.variables):
        return assignment
    x = select_variable(csp, domains, assignment)
    for a in order_values(csp, domains, assignment, x):
        if all_different and a in assignment.values():
            continue
        # `revise` replaces a set and never changes one, so a new dict is all that undoing takes.
        narrowed = {**domains, x: {a}}
        if infer(csp, narrowed, x):
            extended = {**assignment, x: a}
            solution = backtrack(csp, narrowed, extended, infer=infer, all_different=all_different)
            if solution is not None:
                return solution
    return None
