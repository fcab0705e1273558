"""Mistakes that are plain from the answers alone, whatever constants the code uses."""

from __future__ import annotations

from collections.abc import Sequence
from math import isfinite

from grader.kinds.tree.answers import Answer, read_answer
from grader.kinds.tree.proof import backed_up_values
from grader.kinds.tree.shape import Expected
from grader.suite import Outcome, Run

_SMALLEST_SENTINEL = 99
_BEYOND_EVERY_VALUE = 10**9
_HALF_PAIRS = {"swapped": "pair-swapped", "value": "value-only", "move": "move-only"}

Answered = Sequence[tuple[Expected, Answer]]


def recognise(expectations: Sequence[Expected], runs: Sequence[Run]) -> str | None:
    played = [(e, run) for e, run in zip(expectations, runs, strict=True) if e.tree.moves[0]]
    if raised := [(e, run) for e, run in played if run.outcome is not Outcome.RETURNED]:
        return _from_errors(raised)
    answered = [(expected, read_answer(run.answer)) for expected, run in played]
    forms = {answer.form for _, answer in answered}
    if forms != {"pair"}:
        right = all(a.value == e.value or _is_best(e, a.move) for e, a in answered)
        return _HALF_PAIRS.get(forms.pop()) if len(forms) == 1 and right else None
    if wrong := [(e, answer) for e, answer in answered if answer.value != e.value]:
        if _meets_a_node_with_no_moves(wrong):
            return "no-terminal-test"
        return "sentinel-too-small" if _stops_at_a_sentinel(wrong) else None
    if not all(_is_best(expected, answer.move) for expected, answer in answered):
        return _from_moves(answered)
    # Several causes end in this one behaviour, and its lesson covers them all.
    return "never-prunes" if all(e.tree.leaves <= set(run.reads) for e, run in played) else None


def _from_errors(raised: Sequence[tuple[Expected, Run]]) -> str | None:
    if raised[0][0].tree.depth is None:
        return None
    if all(run.error_type == "GameNotOver" for _, run in raised):
        return "utility-at-cutoff"
    on_no_moves = all(run.error_type in ("ValueError", "IndexError") for _, run in raised)
    return "no-terminal-test" if on_no_moves and all(e.tree.ends_early for e, _ in raised) else None


def _is_best(expected: Expected, move: object) -> bool:
    child = expected.tree.moves[0].get(move) if isinstance(move, str) else None
    return child is not None and backed_up_values(expected.tree)[child] == expected.value


def _meets_a_node_with_no_moves(wrong: Answered) -> bool:
    """Only games that end early go wrong, and some give back the student's infinity."""
    early = all(e.tree.depth is not None and e.tree.ends_early for e, _ in wrong)
    return early and any(abs(answer.value or 0) >= _BEYOND_EVERY_VALUE for _, answer in wrong)


def _stops_at_a_sentinel(wrong: Answered) -> bool:
    """Every wrong value is one large number, found nowhere in the tree, that the right value
    lies beyond."""
    sizes = set()
    for expected, answer in wrong:
        value = answer.value
        if value is None or not isfinite(value) or value in expected.tree.values:
            return False
        if not _SMALLEST_SENTINEL <= abs(value) < abs(expected.value):
            return False
        sizes.add(round(abs(value), -1))
    return len(sizes) == 1


def _from_moves(answered: Answered) -> str | None:
    def at_position(expected: Expected, position: object) -> str | None:
        moves = list(expected.tree.moves[0])
        return moves[position] if isinstance(position, int) and 0 <= position < len(moves) else None

    if all(_is_best(expected, at_position(expected, answer.move)) for expected, answer in answered):
        return "index-for-move"
    deep = [any(answer.move in moves for moves in e.tree.moves[1:]) for e, answer in answered]
    return "deep-move-returned" if any(deep) else None
