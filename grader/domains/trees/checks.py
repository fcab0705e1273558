"""For a snippet: conditions that a failed search breaks, and a right one meets."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from grader.domains.trees import proof
from grader.domains.trees.search import Search


class Checks:
    def __init__(self, search: Search) -> None:
        self._search, self._tree, self._answer = search, search.tree, search.answer
        self._convention, self._expected = search.convention, search.expected
        self._read, self._points = (
            search.convention.reads_in_a_snippet,
            search.convention.task.points,
        )

    def of(self, criterion: str) -> list[str]:
        unproven = list(self._proof())
        if self._is_right() and not unproven:
            if criterion == "count":
                return [self._count()]
            if criterion == "pruning" and (check := self._policy()):
                return [check]
        if criterion == "move" and self._answer.form == "whole":
            return [f"{self._part('move')} in {self._best_moves()!r}", *unproven]
        return [*self._whole_answer(), *unproven]

    def _part(self, name: str) -> str:
        parts = self._convention.settings.returns
        part = f"answer[{parts.index(name)}]" if parts[1:] else "answer"
        return self._convention.move_in_a_snippet.format(part) if name == "move" else part

    def _best_moves(self) -> list[Any]:
        best = proof.best_moves(self._tree, self._convention.settings.tie_break)
        return [self._convention.move(self._tree, move) for move in best] or [None]

    def _is_right(self) -> bool:
        if "value" in self._points and self._answer.value is not None:
            return self._answer.value == self._expected.value
        return self._convention.move(self._tree, self._answer.move) in self._best_moves()

    def _whole_answer(self) -> Iterator[str]:
        parts, value, tolerance = (
            self._convention.settings.returns,
            self._expected.value,
            self._tree.tolerance,
        )
        if self._convention.returns_pair and not tolerance:
            best = [(value, move) for move in self._best_moves()]
            yield f"answer == {best[0]!r}" if len(best) == 1 else f"answer in {best!r}"
            return
        if parts[1:] and self._answer.form != "whole":
            yield f"len(answer) == {len(parts)}"
        if "value" in parts and tolerance:
            yield f"abs({self._part('value')} - {value:.15g}) < {tolerance:.2g}"
        elif "value" in parts:
            yield f"{self._part('value')} == {value!r}"
        if "move" in parts:
            yield f"{self._part('move')} in {self._best_moves()!r}"

    def _proof(self) -> Iterator[str]:
        """An answer that is right but unproven can be told only by what was read."""
        tree, answer = self._tree, self._answer
        if not self._search.run.returned:
            return
        known = proof.Knowledge(tree, self._search.reads)
        unread = tree.leaves.difference(self._search.reads)
        names = [tree.labels[leaf] for leaf in sorted({tree.states[leaf] for leaf in unread})]
        reads_more = f"any(leaf in {self._read} for leaf in {names!r})"
        if "value" in self._points and not known.proves_value:
            if answer.value in (None, self._expected.value):
                yield reads_more
        elif self._search.chose_a_best_move and not known.proves_best(self._search.chosen or 0):
            part = self._part("move") if answer.form == "whole" else "answer"
            yield f"{part} != {self._convention.move(tree, answer.move)!r} or {reads_more}"

    def _policy(self) -> str | None:
        tree, read = self._tree, self._read
        if (breach := self._search.first_breach) is None:
            return None
        leaf = tree.labels[breach.node]
        if breach.reason == "walked":
            return f"{leaf!r} not in {self._convention.opened_in_a_snippet}"
        if breach.reason != "order":
            return f"{leaf!r} {'not in' if breach.reason == 'wasted' else 'in'} {read}"
        in_turn = [tree.labels[node] for node in tree.leaves_in_order()]
        leaves = f"[name for name in {read} if name in {in_turn}]"
        return f"(leaves := {leaves}) == sorted(leaves, key={in_turn}.index)"

    def _count(self) -> str:
        counts, part = self._search.right_counts, self._part("pruned")
        return f"{counts[0]} <= {part} <= {counts[-1]}" if counts[1:] else f"{part} == {counts[0]}"
