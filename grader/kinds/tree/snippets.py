"""Code that repeats a failure when it is run beside the starter's files."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from grader.kinds.judge import Replay
from grader.kinds.tree import proof
from grader.kinds.tree.convention import Convention
from grader.kinds.tree.evidence import first_breach, right_counts
from grader.kinds.tree.shape import MAX, Expected, Node, Tree, to_notation
from grader.suite import Outcome, Run, Task

_HELPERS = {"berkeley": ["from treegame import TreeState"], "list": []}


def snippet(task: Task, replay: Replay) -> str:
    interface, expected = task.options["interface"], replay.case.expected
    module = task.file.removesuffix(".py").replace("/", ".")
    lines = [*_HELPERS.get(interface, ["from game import Game"])]
    if module.isidentifier():
        lines += [f"from {module} import {task.function}", ""]
    else:
        lines += [f"{task.function} = __import__({module!r}).{task.function}", ""]
    for earlier in replay.earlier:
        lines += _call(task, earlier.expected.tree)
    setup, call = _call(task, expected.tree)
    read = "state.read" if interface == "berkeley" else "game.read"
    shown = "print(answer)" if interface == "list" else f'print(answer, "after reading", {read})'
    run = replay.run._replace(reads=Convention(task.options).reads(expected.tree, replay.run))
    checks = _Checks(task, expected, run, read).of(replay.criterion)
    return "\n".join([*lines, setup, f"answer = {call}", shown, *(f"assert {c}" for c in checks)])


def _call(task: Task, tree: Tree) -> tuple[str, str]:
    """The line that sets the game up, and the call."""
    interface = task.options["interface"]
    if interface == "berkeley":
        rounds = (tree.depth or 0) // tree.agents
        setup = f"state = TreeState({_without_players(tree.root)!r}, agents={tree.agents})"
        return setup, f"{task.function}(depth={rounds}).getAction(state)"
    is_aima, maximizing = interface == "aima", tree.players[0] == MAX
    over = "terminal_test" if is_aima else "is_terminal"
    written = {
        "state": "game.initial" if is_aima else "game.start",
        "deals": "game.deals()",
        "depth": str(tree.depth),
        "alpha": 'float("-inf")',
        "beta": 'float("inf")',
        "maximizing": str(maximizing),
        "cutoff_test": f"lambda s, depth: depth >= {tree.depth} or game.{over}(s)",
        "eval_fn": "lambda s: -game.evaluate(s)" if is_aima and not maximizing else "game.evaluate",
    }
    arguments = [written.get(name, str(name)) for name in task.options["arguments"]]
    if interface == "list":
        setup = f"tree = {_without_players(tree.root)!r}"
    else:
        flags = ", shared=True" if tree.shared else ""
        if is_aima and tree.depth and "eval_fn" not in task.options["arguments"]:
            flags += ", utility_estimates=True"
        setup = f"game = Game({to_notation(tree.root)!r}{flags})"
    return setup, f"{task.function}({', '.join(arguments)})"


def _without_players(node: Node) -> Any:
    if not node.children:
        return node.value
    children = [_without_players(child) for child in node.children]
    return {"estimate": node.value, "children": children} if node.value else children


class _Checks:
    """Conditions that this run breaks and a right search meets."""

    def __init__(self, task: Task, expected: Expected, run: Run, read: str) -> None:
        self._task, self._expected, self._run, self._read = task, expected, run, read
        self._tree = expected.tree
        self._convention = Convention(task.options)
        self._answer = self._convention.answer(expected, run)

    def of(self, criterion: str) -> list[str]:
        unproven = list(self._proof())
        if self._is_right() and not unproven:
            if criterion == "count":
                return [self._count()]
            if criterion == "pruning" and (check := self._policy()):
                return [check]
        if criterion == "move" and self._answer.form == "pair":
            return [f"{self._part('move')} in {self._best_moves()!r}", *unproven]
        return [*self._whole_answer(), *unproven]

    def _part(self, name: str) -> str:
        parts = self._convention.parts
        return f"answer[{parts.index(name)}]" if parts[1:] else "answer"

    def _best_moves(self) -> list[Any]:
        tree, children = self._tree, proof.best_children(self._tree)
        best = [self._convention.move(tree, m) for m, c in tree.moves[0].items() if c in children]
        allowed = {"any": best, "first": best[:1], "last": best[-1:]}
        return allowed[self._task.options["tie_break"]] or [None]

    def _is_right(self) -> bool:
        if "value" in self._task.points and self._answer.value is not None:
            return self._answer.value == self._expected.value
        return self._convention.move(self._tree, self._answer.move) in self._best_moves()

    def _whole_answer(self) -> Iterator[str]:
        parts, value, tolerance = self._convention.parts, self._expected.value, self._tree.tolerance
        if self._convention.returns_pair and not tolerance:
            best = [(value, move) for move in self._best_moves()]
            yield f"answer == {best[0]!r}" if len(best) == 1 else f"answer in {best!r}"
            return
        if parts[1:] and self._answer.form != "pair":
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
        if self._run.outcome is not Outcome.RETURNED:
            return
        known = proof.Knowledge(tree, self._run.reads)
        unread = tree.leaves.difference(self._run.reads)
        names = [tree.labels[leaf] for leaf in sorted({tree.states[leaf] for leaf in unread})]
        reads_more = f"any(leaf in {self._read} for leaf in {names!r})"
        child = tree.moves[0].get(answer.move) if isinstance(answer.move, str) else None
        if "value" in self._task.points and not known.proves_value:
            if answer.value in (None, self._expected.value):
                yield reads_more
        elif child in proof.best_children(tree) and not known.proves_best(child or 0):
            part = self._part("move") if answer.form == "pair" else "answer"
            yield f"{part} != {answer.move!r} or {reads_more}"

    def _policy(self) -> str | None:
        tree, read = self._tree, self._read
        if (breach := first_breach(self._task, tree, self._run)) is None:
            return None
        leaf = tree.labels[breach.leaf]
        if breach.reason != "order":
            return f"{leaf!r} {'not in' if breach.reason == 'wasted' else 'in'} {read}"
        in_turn = [tree.labels[node] for node in tree.leaves_in_order()]
        leaves = f"[name for name in {read} if name in {in_turn}]"
        return f"(leaves := {leaves}) == sorted(leaves, key={in_turn}.index)"

    def _count(self) -> str:
        counts, part = right_counts(self._task, self._expected, self._run), self._part("pruned")
        return f"{counts[0]} <= {part} <= {counts[-1]}" if counts[1:] else f"{part} == {counts[0]}"
