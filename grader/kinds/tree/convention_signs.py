"""Mistakes that are plain from the runs alone, under any calling convention."""

from __future__ import annotations

from collections.abc import Sequence

from grader.kinds.tree import proof, signs
from grader.kinds.tree.convention import Convention
from grader.kinds.tree.shape import Expected, Tree
from grader.suite import Outcome, Run, Task

_SMALLEST_SENTINEL = 500

Played = Sequence[tuple[Expected, Run]]


def recognise(task: Task, expectations: Sequence[Expected], runs: Sequence[Run]) -> str | None:
    convention = Convention(task.options)
    played = [(e, run) for e, run in zip(expectations, runs, strict=True) if e.tree.moves[0]]
    if raised := [(e, run) for e, run in played if run.outcome is not Outcome.RETURNED]:
        if name := _from_errors(raised):
            return name
    elif not convention.returns_pair:
        if name := _from_answers(convention, played):
            return name
        if any(convention.answer(*each).form != "pair" for each in played):
            return None
    pairs = [convention.as_pair(*each) for each in zip(expectations, runs, strict=True)]
    name = signs.recognise(expectations, pairs)
    if name == "never-prunes" and "pruning" not in task.points:
        counts = {convention.answer(*each).pruned for each in played}
        return name if counts == {0} else None
    return name


def _from_errors(raised: Played) -> str | None:
    errors = {run.error_type for _, run in raised}
    if errors == {"RoundNotOver"}:
        return "skips-an-agent"
    if errors <= {"RoundNotOver", "OutOfTurn"}:
        return "wrong-agent"
    on_no_moves = errors <= {"ZeroDivisionError", "ValueError"} and "ZeroDivisionError" in errors
    if on_no_moves and all(e.tree.depth and e.tree.ends_early for e, _ in raised):
        return "no-terminal-test"
    return None


def _best(tree: Tree) -> list[str]:
    children = proof.best_children(tree)
    return [move for move, child in tree.moves[0].items() if child in children]


def _from_answers(convention: Convention, played: Played) -> str | None:
    def is_value(expected: Expected, part: object) -> bool:
        number = isinstance(part, int | float)
        return number and abs(part - expected.value) <= expected.tree.tolerance  # type: ignore[operator]

    def holds_the_answer(expected: Expected, returned: object) -> bool:
        parts = returned if isinstance(returned, list) else [returned]
        best = [convention.move(expected.tree, move) for move in _best(expected.tree)]
        return any(is_value(expected, part) or part in best for part in parts)

    if convention.parts == ("move",) and all(is_value(e, run.answer) for e, run in played):
        return "value-for-move"
    if "value" not in convention.parts:
        wrong = [e for e, run in played if convention.answer(e, run).move not in _best(e.tree)]
        if wrong and all(abs(e.value) >= _SMALLEST_SENTINEL for e in wrong):
            return "sentinel-too-small"
    misshapen = all(convention.answer(*each).form != "pair" for each in played)
    if misshapen and all(holds_the_answer(e, run.answer) for e, run in played):
        return "wrong-return-shape"
    return None
