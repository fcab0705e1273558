"""Models of right and wrong constraint solvers. Each has the arguments of its step in
`reference.csp`. They walk sets in sorted order, so that they act alike in every process."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import combinations, count
from typing import Any

from reference import csp as right
from reference.csp import Arc, Assignment, Domains, Network
from reference.csp_definitions import DEFINITIONS, peaceful
from reference.mistakes.csp_rankings import FALSY, Ranking, taken, value_ranking, variable_ranking

Function = Callable[..., Any]

_MOST_STEPS = 1500


def _revise(fault: str, csp: Network, domains: Domains, x: Any, y: Any) -> Any:
    if fault == "crossing-assumed" and y not in csp.neighbors(x):
        raise TypeError("cannot unpack non-iterable NoneType object")
    if fault == "wrong-domain-pruned":
        x, y = y, x
    others = sorted((csp.domains if fault == "original-domains-read" else domains)[y])
    test = all if fault == "support-from-every-value" else any
    values = sorted(domains[x])
    if fault == "values-swapped":
        gone = [a for a in values if not any(csp.allows(x, b, y, a) for b in others)]
    else:
        gone = [a for a in values if not test(csp.allows(x, a, y, b) for b in others)]
    if fault == "uncrossed-pair-emptied" and y not in csp.neighbors(x):
        gone = values
    if gone and fault == "set-changed-while-walked":
        raise RuntimeError("Set changed size during iteration")
    if fault != "domains-not-changed":
        domains[x] -= set(gone[:1] if fault == "stops-at-first-removal" else gone)
    flags = {"flag-from-last-value": values[-1] in gone, "never": False, "always": True}
    return flags.get(fault, not gone if fault == "inverted" else bool(gone))


def _ac3(fault: str, csp: Network, domains: Domains, arcs: list[Arc] | None = None) -> Any:
    if arcs is None or fault == "arcs-ignored" or (fault == "no-arcs-taken-as-all" and not arcs):
        arcs = right.arcs_of(csp)
    if fault == "arcs-one-way":
        arcs = [(x, y) for x, y in arcs if csp.variables.index(x) < csp.variables.index(y)]
    queue, changed = deque(arcs * 2 if fault == "two passes" else arcs), False
    while queue:
        x, y = queue.popleft()
        if right.revise(csp, domains, x, y):
            changed = True
            if not domains[x] and fault != "wipe-out-not-reported":
                return False
            again = fault not in ("arcs-not-queued-again", "two passes")
            others = [z for z in csp.neighbors(x) if z != y and again]
            queue.extend((x, z) if fault == "arcs-queued-backwards" else (z, x) for z in others)
    return {"never": False, "changed": changed}.get(fault, True)


def _check(fault: str, csp: Network, domains: Domains, assignment: Assignment, x: Any) -> Any:
    a, is_hopeful = assignment[x], True
    if fault == "checks-too-far":
        return right.ac3(csp, domains)
    for y in (y for y in csp.neighbors(x) if y not in assignment):
        if fault == "values-swapped":
            left = {b for b in domains[y] if csp.allows(x, b, y, a)}
        else:
            left = {b for b in domains[y] if csp.allows(x, a, y, b)}
        is_hopeful = is_hopeful and bool(left)
        if fault != "domains-not-changed":
            domains[y] = left
    return is_hopeful or fault == "wipe-out-not-reported"


def _select(
    fault: str, csp: Network, domains: Domains, assignment: Assignment, *, ties: int = 1
) -> Any:
    ranking = variable_ranking([fault], csp, domains, assignment)
    return min(list(ranking)[::ties], key=ranking.__getitem__)


def _order(
    fault: str, csp: Network, domains: Domains, assignment: Assignment, x: Any, *, ties: int = 1
) -> Any:
    ranking = value_ranking([fault], csp, domains, assignment, x)
    values = list(ranking)[::ties]
    return values if fault == "values-not-ordered" else sorted(values, key=ranking.__getitem__)


@dataclass(frozen=True)
class _Search:
    """Backtracking that changes one assignment and one dict of domains, and undoes its changes."""

    fault: str
    all_different: bool

    def __call__(
        self, csp: Network, domains: Domains | None = None, assignment: Assignment | None = None
    ) -> Any:
        live, chosen, fault, steps = (
            dict(domains or csp.domains),
            assignment or {},
            self.fault,
            count(),
        )

        def extend(depth: int) -> bool:
            if next(steps) > _MOST_STEPS:
                raise TimeoutError
            if depth > 2 * len(live):
                raise RecursionError
            if len(seen := taken([fault], chosen)) == len(live):
                return True
            x = right.select_variable(csp, live, seen)
            for a in right.order_values(csp, live, seen, x):
                if not self._fits(csp, chosen, x, a):
                    continue
                saved, chosen[x], live[x] = dict(live), a, {a}
                hopeful = fault == "no-inference" or right.maintain_arc_consistency(csp, live, x)
                if hopeful and ((solved := extend(depth + 1)) or fault == "first-value-only"):
                    return solved
                if fault != "domains-not-restored":
                    live.update(saved)
                if fault != "assignment-not-undone":
                    chosen.pop(x, None)
            return False

        return chosen if extend(0) else None

    def _fits(self, csp: Network, chosen: Assignment, x: Any, a: Any) -> bool:
        return all(
            csp.allows(x, a, y, b) and not (self.all_different and a == b)
            for y, b in chosen.items()
            if y != x
        )


def greedy_colouring(csp: Network) -> Assignment | None:
    """Gives each variable in turn its first value that fits, and never backs up."""
    chosen: Assignment = {}
    for x in csp.variables:
        fitting = [a for a in csp.domains[x] if all(csp.allows(x, a, *e) for e in chosen.items())]
        if not fitting:
            return None
        chosen[x] = min(fitting)
    return chosen


def _fit(fault: str, csp: Network, domains: Domains) -> None:
    for x in csp.variables:
        if fault == "set-changed-while-walked" and domains[x] - csp.domains[x]:
            raise RuntimeError("Set changed size during iteration")
        if fault == "longer":
            domains[x] = {word for word in domains[x] if len(word) >= x.length}
        if fault == "shorter":
            domains[x] = {word for word in domains[x] if len(word) <= x.length}


def _consistent(fault: str, csp: Network, domains: Domains, assignment: Assignment) -> bool:
    pairs = [(x, a, y, b) for x, a in assignment.items() for y, b in assignment.items() if x != y]
    repeats = [(x, y) for x, a, y, b in pairs if a == b]
    checks = {
        "length-not-checked": all(a in csp.domains[x] for x, a in assignment.items()),
        "crossings-not-checked": all(csp.allows(*pair) for pair in pairs),
        "repeats-allowed": not repeats,
        "": not any(fault == "crossing repeats" and y in csp.neighbors(x) for x, y in repeats),
    }
    if fault == "partial-assignment-refused":
        return len(assignment) == len(csp.variables) and peaceful(csp, domains, assignment)[0]
    skipped = "repeats-allowed" if fault == "crossing repeats" else fault
    return all(passed for name, passed in checks.items() if name != skipped)


def _complete(fault: str, csp: Network, domains: Domains, assignment: Assignment) -> bool:
    return bool(assignment) or fault == "only-given-variables-checked"


_ON_A_TIE = (
    *("degree alone if the best tie", "degree alone if any two tie"),
    "degree of any variable if the best tie",
)
# The faults that are one form of a mistake with another name.
_NAMES = {
    **dict.fromkeys(("never", "always", "inverted", "changed"), "flag-means-something-else"),
    **dict.fromkeys(("longer", "shorter"), "length-bounded-on-one-side"),
    **dict.fromkeys(FALSY, "falsy-value-as-unassigned"),
    **dict.fromkeys(_ON_A_TIE, "degree-among-all-on-a-tie"),
    "degree alone": "degree-before-size",
    "assigned values": "only-assigned-neighbours-counted",
    "equal values anywhere": "only-equal-values-counted",
    "emptied neighbours": "neighbours-counted-once",
    "two passes": "arcs-not-queued-again",
    "wholly reversed": "order-reversed",
    "crossing repeats": "repeats-allowed",
    "not empty": "only-given-variables-checked",
}
# For each step but `backtrack`: its model, and the faults that the model can make.
_FAULTS: dict[str, tuple[Function, tuple[str, ...]]] = {
    "enforce_node_consistency": (
        _fit,
        ("set-changed-while-walked", "domains-not-changed", "longer", "shorter"),
    ),
    "revise": (
        _revise,
        (
            *("support-from-every-value", "values-swapped", "original-domains-read"),
            *("set-changed-while-walked", "stops-at-first-removal"),
            *("wrong-domain-pruned", "domains-not-changed", "crossing-assumed"),
            *("flag-from-last-value", "never", "always", "inverted"),
        ),
    ),
    "ac3": (
        _ac3,
        (
            *("arcs-not-queued-again", "two passes", "arcs-queued-backwards", "arcs-one-way"),
            *("wipe-out-not-reported", "never", "changed", "arcs-ignored", "no-arcs-taken-as-all"),
        ),
    ),
    "forward_check": (
        _check,
        ("checks-too-far", "values-swapped", "domains-not-changed", "wipe-out-not-reported"),
    ),
    "assignment_complete": (_complete, ("only-given-variables-checked", "not empty")),
    "consistent": (
        _consistent,
        (
            *("length-not-checked", "crossings-not-checked", "partial-assignment-refused"),
            *("repeats-allowed", "crossing repeats"),
        ),
    ),
    "select_variable": (
        _select,
        (
            *("degree-before-size", "degree-ignored", "lowest-degree-chosen"),
            *("order-reversed", "wholly reversed", "original-domains-read"),
            *("assigned-chosen", "assigned-neighbours-counted", *FALSY),
        ),
    ),
    "order_values": (
        _order,
        (
            *("order-reversed", "values-not-ordered", "values-swapped", "original-domains-read"),
            *("only-equal-values-counted", "neighbours-counted-once"),
            *("assigned-neighbours-counted", "falsy-value-as-unassigned"),
        ),
    ),
}
# More faults of those models. They only help to name a failure, and no case is drawn to catch them.
_RARE_FAULTS = {
    "revise": ("uncrossed-pair-emptied",),
    "select_variable": (*_ON_A_TIE, "degree alone"),
    "order_values": (
        *("only-assigned-neighbours-counted", "assigned values"),
        *("equal values anywhere", "emptied neighbours"),
    ),
}
_RANKINGS: dict[str, Function] = {
    "select_variable": variable_ranking,
    "order_values": value_ranking,
}


_OF_DEGREES = (
    *("degree-ignored", "lowest-degree-chosen"),
    *("assigned-neighbours-counted", "0 adds to a degree"),
)


def _faults(step: str, crossword: bool, by_degree: bool) -> list[str]:
    """Only a crossword's `ac3` is given arcs. There no word is falsy, and degree has two senses."""
    harmless = (
        set(FALSY) if crossword else {"arcs-ignored", "no-arcs-taken-as-all", "crossing-assumed"}
    )
    if crossword and step == "select_variable":
        harmless.add("assigned-neighbours-counted")
    if not by_degree:
        harmless.update(_OF_DEGREES)
    return [fault for fault in _FAULTS[step][1] if fault not in harmless]


def mistakes(
    step: str, *, crossword: bool, by_degree: bool = True
) -> Iterator[tuple[str, Function]]:
    """(name, function) for every modelled form of every mistake. `by_degree` is whether ties
    between variables must go by their degree."""
    if step != "backtrack":
        for fault in _faults(step, crossword, by_degree):
            yield _NAMES.get(fault, fault), (model := partial(_FAULTS[step][0], fault))
            if step in _RANKINGS:  # One way of breaking ties can be lucky where the other is not.
                yield _NAMES.get(fault, fault), partial(model, ties=-1)
        return
    for fault in ("domains-not-restored", "assignment-not-undone", "first-value-only"):
        yield fault, _Search(fault, crossword)
    if crossword:
        yield "repeats-allowed", _Search("", all_different=False)
    else:
        yield "falsy-value-as-unassigned", _Search("falsy-value-as-unassigned", crossword)


def rare_mistakes(step: str) -> Iterator[tuple[str, Function]]:
    for fault in _RARE_FAULTS.get(step, ()):
        yield _NAMES.get(fault, fault), partial(_FAULTS[step][0], fault)


def wrong_rankings(
    step: str, *given: Any, crossword: bool, by_degree: bool = True
) -> Iterator[tuple[tuple[str, ...], Ranking]]:
    """For each fault of a heuristic, and each two, the names of the mistakes and how they rank the
    choices. The ranking is empty where a fault would look past the end of a word."""
    if step not in _RANKINGS:
        return
    faults = [*_faults(step, crossword, by_degree), *_RARE_FAULTS[step]]
    faults = [fault for fault in faults if fault != "values-not-ordered"]
    readings: list[tuple[str, ...]] = [()] if by_degree else [(), ("degree-ignored",)]
    if crossword and step == "select_variable":
        readings.append(("assigned-neighbours-counted",))
    for made in (*zip(faults), *combinations(faults, 2)):
        for reading in readings:
            try:
                ranking = _RANKINGS[step](made + reading, *given)
            except IndexError:
                ranking = {}
            yield tuple(_NAMES.get(fault, fault) for fault in made), ranking


plain_backtracking = _Search("no-inference", all_different=False)


def right_styles(
    step: str, *, crossword: bool, by_degree: bool = True
) -> Iterator[tuple[str, Function]]:
    if step == "backtrack":
        search = partial(right.backtrack, all_different=crossword)
        yield "maintaining arc consistency", search
        yield "forward checking", partial(search, infer=right.forward_check)
        yield "undoing in place", _Search("", crossword)
    elif step == "forward_check":
        yield "the textbook's", right.check_ahead
    elif hasattr(right, step):
        yield "the textbook's", getattr(right, step)
    else:
        yield "by the definition", partial(_by_definition, step)
    if not by_degree:
        yield "by size alone", partial(_select, "degree-ignored")
    elif crossword and step == "select_variable":
        yield "counting every neighbour", partial(_select, "assigned-neighbours-counted")


def _by_definition(step: str, csp: Network, domains: Domains, **given: Any) -> Any:
    answer, changed = DEFINITIONS[step](csp, domains, **given)
    domains.update(changed)
    return answer
