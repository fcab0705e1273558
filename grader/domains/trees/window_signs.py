"""Telling apart the mistakes that only the student's own α and β reveal, from a traced run."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import takewhile
from math import inf
from typing import NamedTuple

from grader.core.recording import CALL, RETURN, Value
from grader.domains.trees.search import Search, bounds_among

Searches = Sequence[Search]


class Window(NamedTuple):
    """The code's α and β, as a call of one of its functions began or ended."""

    kind: str
    function: str
    alpha: float
    beta: float


def refined(search: Search, names: Sequence[str], others: Callable[[], Searches]) -> Sequence[str]:
    if list(names) == ["never-prunes"] and _is_negamax_with_one_window(others()):
        return ["negamax-window-not-flipped"]
    if list(names) == ["bad-initial-window"] and any(map(_starts_with_a_full_window, others())):
        return []
    impossible = _ruled_out(search)
    return [name for name in names if name not in impossible] or names


def _windows(search: Search) -> Iterator[Window]:
    """α and β are parameters with such names, or else the two that are -∞ and ∞ at first."""
    calls: dict[int, Value] = {}
    names: dict[str, list[str]] = {}
    for moment in search.run.recording.moments:
        if moment.kind == CALL:
            call = calls[moment.call] = moment.subject
            held = call.entries
            infinite = {each.number: name for name, each in held.items()}
            by_value = [infinite[end] for end in (-inf, inf) if end in infinite]
            names.setdefault(call.label, list(bounds_among(held)) or by_value)
        elif moment.kind == RETURN and moment.stack and moment.call in calls:
            call, held = calls[moment.call], dict(moment.stack[-1].variables)
        else:
            continue
        match [held[name].number for name in names[call.label] if name in held]:
            case [float(alpha), float(beta)]:
                yield Window(moment.kind, call.label, alpha, beta)


def _is_negamax_with_one_window(searches: Searches) -> bool:
    """Only in negamax does α hold a negated value. It changes from call to call, yet β never moves,
    as it would if α were turned to the other player's point of view."""

    def negates(search: Search) -> bool:
        values = {search.tree.values[node] for node in search.reads}
        return any(each.alpha not in values and -each.alpha in values for each in _windows(search))

    windows = [window for search in searches for window in _windows(search)]
    handed_down = {abs(each.alpha) for each in windows if each.kind == CALL}
    betas = {each.beta for each in windows}
    return len(handed_down) > 1 and len(betas) == 1 and any(map(negates, searches))


def _starts_with_a_full_window(search: Search) -> bool:
    """All the way down to the first leaf."""
    descent = list(takewhile(lambda window: window.kind == CALL, _windows(search)))
    return len(descent) > 1 and all((each.alpha, each.beta) == (-inf, inf) for each in descent)


def _ruled_out(search: Search) -> set[str]:
    """Several mistakes make a node stop at its first child. What tells them apart is where the
    student's own α and β first closed the window: as one of their calls began, or as it ended."""
    if not (windows := list(_windows(search))):
        return set()
    early_exits = {"return-inside-loop", "cut-against-own-bound"}
    turned_round = {"bounds-swapped", "negamax-window-not-flipped"}
    from_other_bound = {"bound-from-other-bound"}

    bounds = [(each.alpha, each.beta) for each in windows]
    # α and β come from different leaves, so they can rightly be equal only if two leaves are.
    values = [abs(search.tree.values[node]) for node in search.reads]
    has_ties = len(set(values)) < len(values)
    closed = [a == inf or b == -inf or (a == b and not has_ties) for a, b in bounds]
    if not any(closed):
        ever_equal = any(alpha == beta for alpha, beta in bounds)
        possible = early_exits | from_other_bound if ever_equal else early_exits
    elif windows[closed.index(True)].kind == RETURN:
        possible = from_other_bound
    else:
        has_one_function = len({each.function for each in windows}) == 1
        possible = turned_round if has_one_function else {"bounds-swapped"}
    impossible = (early_exits | turned_round | from_other_bound) - possible
    if bounds[0] == (-inf, inf):
        impossible.add("bad-initial-window")
    return impossible
