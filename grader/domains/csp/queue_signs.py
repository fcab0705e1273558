"""Tests for the mistakes in the queue of `ac3`, from the revisions that it was traced making.

Real code often has two. The one named is that which spoils the first failing case, since the
student's example is made from that case. As in `signs`, the order in `mistakes` matters.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from grader.domains.csp.judge import StepAssessment

Runs = Sequence[StepAssessment]

# Fewer calls than this could fit a mistake by chance.
_ENOUGH = 3


class Revision(NamedTuple):
    x: str
    y: str
    changed: bool


def _revisions(each: StepAssessment) -> list[Revision]:
    found = []
    for note in each.answer.notes:
        match note:
            case [str(x), str(y), bool(changed)]:
                found.append(Revision(x, y, changed))
    return found


def _arcs(each: StepAssessment) -> set[tuple[str, str]]:
    return {(x, y) for x, y, _ in _revisions(each)}


def _first_failure(runs: Runs) -> StepAssessment | None:
    """Prefers one with wrong domains. None for another step, or if that run did not return."""
    failed = [each for each in runs if each.step == "ac3" and each.failed]
    if not failed:
        return None
    first = next((each for each in failed if each.reasons != {"flag"}), failed[0])
    return first if first.run.returned else None


def revises_nothing(runs: Runs) -> bool:
    if _first_failure(runs) is None or any(map(_revisions, runs)):
        return False
    return sum(bool(each.failed) for each in runs) >= _ENOUGH and all(map(_is_untouched, runs))


def _is_untouched(each: StepAssessment) -> bool:
    before = {x: set(values) for x, values in each.case.visible["domains"].items()}
    return each.run.returned and each.answer.domains == before


def _given_some_arcs(runs: Runs) -> Runs:
    return [each for each in runs if each.case.visible.get("arcs") and each.run.returned]


def _given_no_arcs(runs: Runs) -> Runs:
    """The runs that were to start from every arc."""
    return [each for each in runs if "arcs" not in each.case.visible and each.run.returned]


def drops_given_arcs(runs: Runs) -> bool:
    first, given = _first_failure(runs), _given_some_arcs(runs)
    if first is None or "arcs" not in first.case.visible or _revisions(first):
        return False
    return any(map(_revisions, runs)) and bool(given) and not any(map(_revisions, given))


def _revises_needlessly(first: StepAssessment) -> bool:
    """Whether it made revisions though the arcs that it was given left nothing to do."""
    problem = first.case.visible
    is_settled = first.case.expected.readings[0] == (True, problem["domains"])
    return "arcs" in problem and is_settled and bool(_revisions(first))


def ignores_given_arcs(runs: Runs) -> bool:
    def starts_elsewhere(each: StepAssessment) -> bool:
        edges = list(map(set, each.case.visible["arcs"]))
        return any({x, y} not in edges for x, y, _ in _revisions(each)[:1])

    first = _first_failure(runs)
    if first is None or not _revises_needlessly(first):
        return False
    return any(map(starts_elsewhere, _given_some_arcs(runs)))


def takes_no_arcs_for_all(runs: Runs) -> bool:
    def goes_beyond(each: StepAssessment) -> bool:
        """Until a domain has changed, there is no reason to revise any other arc."""
        for x, y, changed in _revisions(each):
            if [x, y] not in each.case.visible["arcs"]:
                return True
            if changed:
                break
        return False

    first, given = _first_failure(runs), _given_some_arcs(runs)
    if first is None or not _revises_needlessly(first) or first.case.visible["arcs"]:
        return False
    return bool(given) and not any(map(goes_beyond, given))


def _edges(each: StepAssessment) -> set[frozenset[str]]:
    """The pairs of variables that have a constraint."""
    csp = each.convention.network(each.case.visible)
    return {frozenset((x, y)) for x in csp.variables for y in csp.neighbors(x)}


def returns_inside_loop(runs: Runs) -> bool:
    """Every call ends after its first arc, or at the first that did or did not change a domain."""
    first = _first_failure(runs)
    if first is None or not _revisions(first):
        return False
    # For each call: whether each of its revisions changed a domain, and how many arcs there are.
    calls = [
        ([revision.changed for revision in _revisions(each)], arcs)
        for each in _given_no_arcs(runs)
        if (arcs := 2 * len(_edges(each))) and all(each.answer.domains.values())
    ]
    cut_short = sum(len(changes) < arcs for changes, arcs in calls)
    if cut_short < _ENOUGH or not all(changes for changes, _ in calls):
        return False
    return any(
        all(
            not ending.intersection(changes[:-1])
            and (changes[-1] in ending or len(changes) >= arcs)
            for changes, arcs in calls
        )
        for ending in ({True, False}, {True}, {False})
    )


def _complete_runs(runs: Runs) -> Runs:
    """The runs that went on to the end, provided that each revised every constraint, and that the
    code's only fault is to keep too many values."""
    first, whole = _first_failure(runs), _given_no_arcs(runs)
    if first is None:
        return []
    reasons = first.reasons.union(*(each.reasons for each in whole))
    if reasons - {"flag"} != {"kept"}:
        return []
    finished = [each for each in whole if each.answer.flag]
    covers_all = all(_edges(each) <= set(map(frozenset, _arcs(each))) for each in finished)
    return finished if covers_all else []


def revises_one_way(runs: Runs) -> bool:
    first = _first_failure(runs)
    if first is None or "arcs" in first.case.visible:
        return False
    arcs, edges = _arcs(first), _edges(first)
    lacks_a_reverse = any((y, x) not in arcs for x, y in arcs if frozenset((x, y)) in edges)
    return lacks_a_reverse and len(_complete_runs(runs)) >= _ENOUGH


def _revisits(runs: Runs) -> set[object]:
    """For each revision of an arc (x, y): "first" if it is the first, and otherwise whether x and
    whether y had changed by then."""
    found: set[object] = set()
    for each in _complete_runs(runs):
        done, changed = set(), set()
        for x, y, revised in _revisions(each):
            found.add((x in changed, y in changed) if (x, y) in done else "first")
            done.add((x, y))
            if revised:
                changed.add(x)
    return found


def never_queues_again(runs: Runs) -> bool:
    return _revisits(runs) == {"first"}


def queues_backwards(runs: Runs) -> bool:
    """An arc is worth another look when its second variable has changed, not when its first has."""
    return _revisits(runs) - {(True, True)} == {"first", (True, False)}


def overlooks_an_empty_domain(runs: Runs) -> bool:
    """It always reports success, even where it has itself left a domain empty."""
    if _first_failure(runs) is None or not all(each.answer.flag for each in runs):
        return False
    return any("flag" in e.reasons and not all(e.answer.domains.values()) for e in runs)
