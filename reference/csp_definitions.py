"""What each step of a constraint solver must come to, as a definition and not as an algorithm.

Each function gives the step's answer and the domains that it changes. A function's source is what
a stand-in runs, so it may use no other name of this module.
"""

from __future__ import annotations

from typing import Any

from reference.csp import Assignment, Domains, Network

Step = tuple[Any, Domains]


def fitting(csp: Network, live: Domains) -> Step:
    return None, {x: live[x] & csp.domains[x] for x in live}


def revised(csp: Network, live: Domains, x: Any, y: Any) -> Step:
    left = {a for b in live[y] for a in live[x] if csp.allows(x, a, y, b)}
    return len(left) < len(live[x]), {x: left}


def closure(csp: Network, live: Domains, arcs: object = None) -> Step:
    """The largest domains in which every value has support. It needs no hint of where to look."""
    while all(live.values()):
        left = {
            x: set(live[x]).intersection(
                *(
                    {a for b in live[y] for a in live[x] if csp.allows(x, a, y, b)}
                    for y in csp.neighbors(x)
                )
            )
            for x in live
        }
        if left == live:
            break
        live = left
    return all(live.values()), live


def checked(csp: Network, live: Domains, assignment: Assignment, x: Any) -> Step:
    free = set(csp.neighbors(x)).difference(assignment)
    left = {y: {b for b in live[y] if csp.allows(y, b, x, assignment[x])} for y in free}
    return all(left.values()), left


def covered(csp: Network, live: Domains, assignment: Assignment) -> Step:
    return assignment.keys() >= set(csp.variables), {}


def peaceful(csp: Network, live: Domains, assignment: Assignment) -> Step:
    chosen = assignment.items()
    apart = (x == y or (a != b and csp.allows(x, a, y, b)) for x, a in chosen for y, b in chosen)
    return all(a in csp.domains[x] for x, a in chosen) and all(apart), {}


def most_urgent(csp: Network, live: Domains, assignment: Assignment) -> Step:
    free = {x: set(csp.neighbors(x)).difference(assignment) for x in csp.variables}
    rank = {x: len(live[x]) * len(free) - len(free[x]) for x in free if x not in assignment}
    return min(rank, key=rank.__getitem__, default=None), {}


def kindest_first(csp: Network, live: Domains, assignment: Assignment, x: Any) -> Step:
    others = [(y, b) for y in set(csp.neighbors(x)).difference(assignment) for b in live[y]]
    return sorted(live[x], key=lambda a: -sum(csp.allows(x, a, *each) for each in others)), {}


DEFINITIONS: dict[str, Any] = {
    "enforce_node_consistency": fitting,
    "revise": revised,
    "ac3": closure,
    "forward_check": checked,
    "assignment_complete": covered,
    "consistent": peaceful,
    "select_variable": most_urgent,
    "order_values": kindest_first,
}
