"""The checks in a snippet: conditions that a failed search breaks, and a right one meets."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from grader.domains.trees import proof
from grader.domains.trees.proof import Breach
from grader.domains.trees.search import Search


def checks(search: Search, criterion: str) -> list[str]:
    unproven = list(_proof_checks(search))
    if _is_right(search) and not unproven:
        if criterion == "count":
            return [_count_check(search)]
        if criterion == "pruning" and search.first_breach:
            return [_pruning_check(search, search.first_breach)]
    if criterion == "move" and search.answer.form == "whole":
        return [_move_check(search), *unproven]
    return [*_answer_checks(search), *unproven]


def _part(search: Search, name: str) -> str:
    """Python for one part of the answer."""
    parts = search.settings.returns
    part = f"answer[{parts.index(name)}]" if len(parts) > 1 else "answer"
    if name == "value":
        return f"-{part}" if search.convention.negates_value(search.tree) else part
    return search.convention.move_in_a_snippet.format(part) if name == "move" else part


def _best_moves(search: Search) -> list[Any]:
    best = proof.best_moves(search.tree, search.settings.tie_break)
    return [search.convention.move(search.tree, move) for move in best] or [None]


def _is_right(search: Search) -> bool:
    if "value" in search.task.points and search.answer.value is not None:
        return search.has_right_value
    return search.convention.move(search.tree, search.answer.move) in _best_moves(search)


def _move_check(search: Search) -> str:
    return f"{_part(search, 'move')} in {_best_moves(search)!r}"


def _answer_checks(search: Search) -> Iterator[str]:
    parts, value, tolerance = search.settings.returns, search.expected.value, search.tree.tolerance
    is_plain = search.convention.move_in_a_snippet == "{}" and not tolerance
    if search.convention.returns_pair and is_plain:
        best = [(value, move) for move in _best_moves(search)]
        yield f"answer == {best[0]!r}" if len(best) == 1 else f"answer in {best!r}"
        return
    if len(parts) > 1 and search.answer.form != "whole":
        yield f"isinstance(answer, (tuple, list)) and len(answer) == {len(parts)}"
    if "value" in parts and tolerance:
        yield f"abs({_part(search, 'value')} - {value:.15g}) < {tolerance:.2g}"
    elif "value" in parts:
        yield f"{_part(search, 'value')} == {value!r}"
    if "move" in parts:
        yield _move_check(search)


def _proof_checks(search: Search) -> Iterator[str]:
    """An answer that is right but unproven shows only in what was read."""
    tree, answer, convention = search.tree, search.answer, search.convention
    if not search.run.returned:
        return
    unread = {tree.states[leaf] for leaf in search.unknown_leaves}
    names = [tree.labels[leaf] for leaf in sorted(unread)]
    reads_more = f"any(leaf in {convention.reads_in_a_snippet} for leaf in {names!r})"
    if "value" in search.task.points and not search.known.proves_value:
        if answer.value is None or search.has_right_value:
            yield reads_more
    elif search.chose_a_best_move and not search.known.proves_best(search.chosen or 0):
        part = _part(search, "move") if answer.form == "whole" else "answer"
        yield f"{part} != {convention.move(tree, answer.move)!r} or {reads_more}"


def _pruning_check(search: Search, breach: Breach) -> str:
    tree, read = search.tree, search.convention.reads_in_a_snippet
    label = tree.labels[breach.node]
    if breach.reason == "walked":
        return f"{label!r} not in {search.convention.opened_in_a_snippet}"
    if breach.reason == "wasted":
        return f"{label!r} not in {read}"
    if breach.reason == "skipped":
        return f"{label!r} in {read}"
    in_turn = [tree.labels[node] for node in tree.leaves_in_order()]
    leaves = f"[name for name in {read} if name in {in_turn}]"
    return f"(leaves := {leaves}) == sorted(leaves, key={in_turn}.index)"


def _count_check(search: Search) -> str:
    counts, part = search.right_counts, _part(search, "pruned")
    return f"{counts[0]} <= {part} <= {counts[-1]}" if len(counts) > 1 else f"{part} == {counts[0]}"
