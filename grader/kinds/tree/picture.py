"""A tree and the searches made of it, as data for the tree painter.

The grader sees only which values a search read, and in what order. So a step is one read, or one
branch passed over, and α and β are what the reads before it had proven.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import inf
from typing import Any

from grader.kinds.tree import proof
from grader.kinds.tree.answers import read_answer
from grader.kinds.tree.evidence import breach_sentence, first_breach, needed_but_unread
from grader.kinds.tree.proof import Breach, Knowledge, Window
from grader.kinds.tree.shape import Expected, Tree
from grader.results import Picture
from grader.suite import Outcome, Run, Task
from grader.text import listing, number, shown

# In a larger tree, what lies below the depth limit is drawn only where it was read.
_DRAWN_WHOLE = 24


@dataclass(frozen=True)
class Search:
    """What one search did. `faults` gives the mark and the sentence for each node it got wrong."""

    title: str
    reads: Sequence[int]
    ending: str
    move: str | None = None
    finished: bool = True
    ends_wrongly: bool = False
    faults: dict[int, tuple[str, str]] = field(default_factory=dict)


def draw(task: Task, expected: Expected, run: Run) -> Picture:
    reference = solved("Reference search", expected)
    searches = [_students(task, expected, run), reference]
    return draw_searches(expected.tree, searches, prunes="pruning" in task.points)


def solved(title: str, expected: Expected) -> Search:
    move = f" and the move {expected.move}" if expected.move else ""
    ending = f"Return the value {brief(expected.value)}{move}."
    return Search(title, expected.reads, ending, expected.move)


def draw_searches(tree: Tree, searches: Sequence[Search], *, prunes: bool) -> Picture:
    values = [*proof.backed_up_values(tree), *tree.values[tree.size :]]
    drawn = _drawn(tree, searches)
    nodes = [_node(tree, node, values[node], drawn) for node in sorted(drawn)]
    walks = [_Walk(tree, search, prunes).data() for search in searches]
    return Picture("tree", {"nodes": nodes, "depth": tree.depth, "searches": walks})


def _node(tree: Tree, node: int, value: float, drawn: set[int]) -> dict[str, Any]:
    """Only a node that is searched has a player. Any other is drawn as a box with its value."""
    data = {
        "label": tree.labels[node],
        "player": tree.players[node] if node < tree.size and node not in tree.leaves else "",
        "value": brief(value),
        "children": [tree.labels[child] for child in tree.children[node] if child in drawn],
    }
    if (weight := tree.weights[node]) is not None:
        data["weight"] = f"{weight:.3g}"
    if tree.states[node] != node:
        data["same_as"] = tree.labels[tree.states[node]]
    return data


def _drawn(tree: Tree, searches: Sequence[Search]) -> set[int]:
    if len(tree.labels) <= _DRAWN_WHOLE:
        return set(range(len(tree.labels)))
    drawn = set(range(tree.size))
    for search in searches:
        for node in search.reads:
            while node not in drawn:
                drawn.add(node)
                node = tree.parents[node]
    return drawn


def brief(value: float) -> str:
    """Without the noise that sums of fractions leave in the last digits."""
    return number(float(f"{value:.14g}"))


def _named(tree: Tree, node: int) -> str:
    return f"{tree.labels[node]} ({brief(tree.values[node])})"


def _students(task: Task, expected: Expected, run: Run) -> Search:
    tree, title = expected.tree, "Your search"
    faults = {
        node: ("too deep", f"Read {_named(tree, node)}, which lies below the depth limit.")
        for node in run.reads
        if node >= tree.size
    }
    if run.outcome is not Outcome.RETURNED:
        ending = "Stop, with no answer."
        if run.error_type:
            ending = f"Raise {run.error_type}, with no answer."
        return Search(title, run.reads, ending, None, False, True, faults)

    answer = read_answer(run.answer)
    move = answer.move if isinstance(answer.move, str) and answer.move in tree.moves[0] else None
    complaint = _complaint(task, expected, run, move)
    for leaf in needed_but_unread(tree, run.reads):
        faults[leaf] = "skipped", f"Skip {_named(tree, leaf)}, though it could change the answer."
    faults |= _stopped_short(tree, run.reads, faults)
    if "pruning" in task.points and not (complaint or faults):
        faults = _breaches(task, tree, run)
    returned = shown(run.answer, 60)
    if answer.form == "pair" and answer.value is not None and move:
        returned = f"the value {shown(answer.value, 30)} and the move {move}"
    ending = f"Return {returned}{complaint}."
    return Search(title, run.reads, ending, move, True, bool(complaint), faults)


def _complaint(task: Task, expected: Expected, run: Run, move: str | None) -> str:
    tree, answer = expected.tree, read_answer(run.answer)
    if answer.form != "pair" and {"value", "move"} <= set(task.points):
        return ", which is not a pair of a value and a move, in that order"
    least, most = expected.value - tree.tolerance, expected.value + tree.tolerance
    if "value" in task.points and (answer.value is None or not least <= answer.value <= most):
        return f", but the tree is worth {brief(expected.value)}"
    if "move" not in task.points or not tree.moves[0]:
        return ""
    if move is None:
        return ", which names none of the root's moves"
    values = proof.backed_up_values(tree)
    best = [name for name, child in tree.moves[0].items() if child in proof.best_children(tree)]
    if move not in best:
        return f", but that move is worth {brief(values[tree.moves[0][move]])}"
    rule = task.options["tie_break"]
    if move != {"first": best[0], "last": best[-1]}.get(rule, move):
        return f", but the {rule} of the equally good moves was asked for"
    return ""


def _stopped_short(
    tree: Tree, reads: Sequence[int], faults: dict[int, tuple[str, str]]
) -> dict[int, tuple[str, str]]:
    """Estimating an inner node is free, unless the estimate stood in for a needed search."""
    short = {}
    for node in reads:
        if node < tree.size and node not in tree.leaves:
            below = tree.leaves_in_order(node)
            if set(below).isdisjoint(reads) and not faults.keys().isdisjoint(below):
                sentence = f"Take the estimate of {_named(tree, node)}, and search no deeper."
                short[node] = "too shallow", sentence
    return short


def _breaches(task: Task, tree: Tree, run: Run) -> dict[int, tuple[str, str]]:
    """The judge stops at the first; every later waste is marked as well."""
    first = first_breach(task, tree, run)
    if first is None:
        return {}
    if first.reason != "wasted":
        mark = "out of turn" if first.reason == "order" else first.reason
        return {first.leaf: (mark, breach_sentence(tree, first))}
    policy, known, faults = task.options["pruning"], Knowledge(tree), {}
    for leaf in proof.leaf_reads(tree, run.reads):
        window = known.window(leaf, use_root=policy["root_window"] == "shared")
        tie_wasted = policy["ties"] == "prune" and window.alpha == window.beta
        if window.alpha > window.beta or tie_wasted:
            reason = breach_sentence(tree, Breach("wasted", leaf, window))
            faults[leaf] = "wasted", f"Read {_named(tree, leaf)}. {reason}"
        known.learn(leaf)
    return faults


class _Walk:
    """One search, step by step."""

    def __init__(self, tree: Tree, search: Search, prunes: bool) -> None:
        self._tree, self._search, self._prunes = tree, search, prunes
        self._known = Knowledge(tree)
        self._steps: list[dict[str, Any]] = []
        self._marks: dict[int, str] = {}
        self._bounds: dict[int, str] = {}

    def data(self) -> dict[str, Any]:
        tree, search = self._tree, self._search
        # For each node that the search went through, the last leaf that it read beneath.
        last_read: dict[int, int] = {0: -1}
        for leaf in proof.leaf_reads(tree, search.reads):
            last_read |= dict.fromkeys(self._path(leaf), leaf)
        for node in search.reads:
            self._read(node)
            for above in self._path(node):
                if search.finished and last_read.get(above) == node:
                    self._pass_over([c for c in tree.branches[above] if c not in last_read])
        if search.finished and last_read[0] == -1:
            self._pass_over(list(tree.branches[0]))
        self._step(search.ending, [0], wrong=search.ends_wrongly, window=None)
        chosen = tree.moves[0].get(search.move or "")
        return {
            "title": search.title,
            "marks": {tree.labels[node]: mark for node, mark in self._marks.items()},
            "chosen": None if chosen is None else tree.labels[chosen],
            "steps": self._steps,
        }

    def _path(self, node: int) -> list[int]:
        """From the node up to the root."""
        path = [node]
        while path[-1] > 0:
            path.append(self._tree.parents[path[-1]])
        return path

    def _read(self, node: int) -> None:
        tree = self._tree
        if node in tree.leaves:
            usual = "read", f"Read {_named(tree, node)}."
        else:
            usual = "estimated", f"Look at the estimate of {_named(tree, node)}, which is free."
        self._marks[node], sentence = self._search.faults.get(node, usual)
        window = self._known.window(node) if node < tree.size else None
        learnt = self._learn(node) if node in tree.leaves else {}
        self._step(sentence, [node], wrong=node in self._search.faults, window=window)
        if learnt:
            self._steps[-1]["learnt"] = learnt

    def _learn(self, leaf: int) -> dict[str, str]:
        """What this leaf changes in what is known of the inner nodes."""
        tree, known, learnt = self._tree, self._known, {}
        known.learn(leaf)
        for node in self._path(leaf)[1:]:
            bound = _bound(known.low[node], known.high[node])
            if bound != self._bounds.get(node, ""):
                learnt[tree.labels[node]] = self._bounds[node] = bound
        return learnt

    def _pass_over(self, branches: list[int]) -> None:
        """The children of one node under which no leaf was read."""
        tree, faults, harmless = self._tree, self._search.faults, []
        for branch in branches:
            leaves = tree.leaves_in_order(branch)
            if skipped := [leaf for leaf in leaves if leaf in faults]:
                self._marks |= {leaf: faults[leaf][0] for leaf in skipped}
                sentence = faults[skipped[0]][1]
                if skipped[1:]:
                    sentence = (
                        f"Skip the leaves under {tree.labels[branch]}, "
                        "though they could change the answer."
                    )
                self._step(sentence, skipped, wrong=True, window=self._known.window(branch))
            else:
                harmless.append(branch)
        if not harmless:
            return
        below = list(harmless)
        for node in below:
            below += tree.branches[node]
        window = self._known.window(harmless[0])
        names = listing([tree.labels[node] for node in harmless])
        if self._prunes and window.alpha + tree.tolerance >= window.beta:
            mark, sentence = "pruned", f"Prune {names}: {_why_closed(tree, window)}."
        else:
            mark, sentence = "unread", f"Leave {names} unread."
        self._marks |= dict.fromkeys(below, mark)
        self._step(sentence, below, wrong=False, window=window)

    def _step(self, text: str, nodes: list[int], *, wrong: bool, window: Window | None) -> None:
        step: dict[str, Any] = {"text": text, "nodes": [self._tree.labels[n] for n in nodes]}
        if wrong:
            step["wrong"] = True
        if self._prunes and window is not None:
            step["window"] = [brief(window.alpha), brief(window.beta)]
        self._steps.append(step)


def _why_closed(tree: Tree, window: Window) -> str:
    alpha, beta = brief(window.alpha), brief(window.beta)
    at_max, at_min = tree.labels[window.alpha_at], tree.labels[window.beta_at]
    if window.alpha_at < window.beta_at:
        return f"MAX already has {alpha} at {at_max}, and MIN node {at_min} is down to {beta}"
    return f"MIN already has {beta} at {at_min}, and MAX node {at_max} is up to {alpha}"


def _bound(low: float, high: float) -> str:
    if low == high:
        return brief(low)
    if low == -inf:
        return "" if high == inf else f"≤{brief(high)}"
    return f"≥{brief(low)}" if high == inf else f"{brief(low)}…{brief(high)}"
