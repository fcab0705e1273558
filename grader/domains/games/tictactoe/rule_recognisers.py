"""Mistakes in the rules that have too many forms to model, such as any choice of lines missed."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from grader.domains.games.tictactoe.faults import Facts

# Fewer boards than this could fit a mistake by chance.
_ENOUGH = 3
# With more marks than this, a winner may have two lines.
_MARKS_OF_ONE_LINE = 4


class Seen(NamedTuple):
    facts: Facts
    answer: Any
    is_right: bool


def recognise(role: str, seen: Sequence[Seen]) -> str | None:
    wrong = [each for each in seen if not each.is_right]
    if len(wrong) < _ENOUGH:
        return None
    if role == "player":
        is_stuck = {repr(each.answer) for each in seen} in ({"'X'"}, {"'O'"})
        return "turn-never-changes" if is_stuck and len(wrong) < len(seen) else None
    return _lines(role, seen, wrong) if role in ("winner", "terminal", "utility") else None


def _lines(role: str, seen: Sequence[Seen], wrong: Sequence[Seen]) -> str | None:
    found = [
        facts
        for facts, _, is_right in seen
        if is_right and facts.winner and facts.board.count(facts.winner) <= _MARKS_OF_ONE_LINE
    ]
    overlooks = all(each.facts.winner and not each.answer for each in wrong)
    if not found:
        return None
    if all(each.facts.has_an_empty_line for each in wrong):
        ends_early = role == "terminal" and all(each.answer for each in wrong)
        return "empty-line-counts" if overlooks or ends_early else None
    if overlooks and {each.facts.winner for each in wrong}.isdisjoint(f.winner for f in found):
        return "one-player-never-wins"
    missed = {(each.facts.winner, each.facts.three) for each in wrong}
    is_by_line = missed.isdisjoint((facts.winner, facts.three) for facts in found)
    return "misses-a-line" if overlooks and is_by_line else None
