"""One search of a tree, told step by step.

The grader sees only which values a search read, and in what order. So a step is one read, or some
branches passed over, and α and β are what the reads before it had proven.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from math import inf
from typing import Any, NamedTuple

from grader.core.text import listing, number
from grader.domains.trees.proof import Knowledge, Window
from grader.domains.trees.shape import Tree

_AFTER_ALL_READS = -1


class Fault(NamedTuple):
    """A wrong step: the word that marks its node, and the sentence that explains it."""

    mark: str
    sentence: str


@dataclass(frozen=True)
class Story:
    """What one search did.

    ending       its last step
    faults       the nodes that it got wrong
    wrong_value  the value that it returned, if that is a number and not the tree's
    """

    title: str
    reads: Sequence[int]
    ending: str
    move: str | None = None
    finished: bool = True
    ends_wrongly: bool = False
    faults: dict[int, Fault] = field(default_factory=dict)
    wrong_value: str = ""


def brief(value: float) -> str:
    """The number, without the noise that sums of fractions leave in the last digits."""
    return number(float(f"{value:.14g}"))


def backed_up(tree: Tree, value: float) -> str:
    """An inner node's value. An average can have more digits than a drawing has room for."""
    exact = brief(value)
    return f"≈{value:.4f}" if tree.tolerance and len(exact.partition(".")[2]) > 8 else exact


def named(tree: Tree, node: int) -> str:
    return f"{tree.labels[node]} ({brief(tree.values[node])})"


def steps_of(tree: Tree, story: Story, *, prunes: bool) -> dict[str, Any]:
    """Each step has `text` and the labels of its `nodes`. It may have `wrong`, `window` (α and β)
    and `learnt` (what is now known of inner nodes)."""
    return _Narrator(tree, story, prunes).data()


class _Narrator:
    def __init__(self, tree: Tree, story: Story, prunes: bool) -> None:
        self._tree, self._story, self._prunes = tree, story, prunes
        self._known = Knowledge(tree)
        self._steps: list[dict[str, Any]] = []
        self._marks: dict[int, str] = {}
        self._bounds: dict[int, str] = {}

    def data(self) -> dict[str, Any]:
        tree, story = self._tree, self._story
        # Each state that was read, with every node at which it stands.
        if tree.shared:
            reads = {tree.states[node]: tree.unfolded([tree.states[node]]) for node in story.reads}
        else:
            reads = {node: (node,) for node in story.reads}
        last_read = self._last_reads(reads)
        for state in (*reads, _AFTER_ALL_READS):
            if state in reads:
                self._read(reads[state])
            done = [node for node, last in last_read.items() if last == state and story.finished]
            for node in sorted(done, reverse=True):
                if node in tree.leaves and node not in self._marks and node != 0:
                    self._pass_over([node])
                self._pass_over([child for child in tree.branches[node] if child not in last_read])
        self._step(story.ending, [0], wrong=story.ends_wrongly, window=None)
        chosen = tree.moves[0].get(story.move or "")
        return {
            "title": story.title,
            "marks": {tree.labels[node]: mark for node, mark in self._marks.items()},
            "chosen": None if chosen is None else tree.labels[chosen],
            "wrong_value": story.wrong_value,
            "steps": self._steps,
        }

    def _last_reads(self, reads: Mapping[int, Sequence[int]]) -> dict[int, int]:
        """For each node that the search entered, the read after which it was done with it. A free
        estimate enters nothing, as a search may look at a node and then prune it."""
        tree, last = self._tree, {0: _AFTER_ALL_READS}
        for state, copies in reads.items():
            for node in copies:
                enters = node in tree.leaves or node in self._story.faults
                for above in tree.path(node):
                    if above < tree.size and (enters or above in last):
                        last[above] = state
        return last

    def _read(self, copies: Sequence[int]) -> None:
        tree, node = self._tree, copies[0]
        if node in tree.leaves:
            usual = "read", f"Read {named(tree, node)}."
        else:
            usual = "estimated", f"Look at the estimate of {named(tree, node)}, which is free."
        self._marks |= dict.fromkeys(copies, "known")
        self._marks[node], sentence = self._story.faults.get(node, usual)
        if len(copies) > 1:
            sentence += f" It is the same state as {listing([tree.labels[n] for n in copies[1:]])}."
        window = self._known.window(next(n for n in tree.path(node) if n < tree.size))
        learnt = self._learn(copies) if node in tree.leaves else {}
        wrong = node in self._story.faults
        if learnt and not wrong:
            sentence += f" Now {listing([_in_words(*fact) for fact in learnt.items()][:3])}."
        self._step(sentence, copies, wrong=wrong, window=window)
        if learnt:
            self._steps[-1]["learnt"] = learnt

    def _learn(self, leaves: Sequence[int]) -> dict[str, str]:
        """Learns these leaves, and returns the bounds of the inner nodes that this changes."""
        tree, known, learnt = self._tree, self._known, {}
        for leaf in leaves:
            known.learn(leaf)
            for node in tree.path(leaf)[1:]:
                bound = _bound(tree, known.low[node], known.high[node])
                if bound != self._bounds.get(node, ""):
                    learnt[tree.labels[node]] = self._bounds[node] = bound
        return learnt

    def _pass_over(self, branches: list[int]) -> None:
        """Adds the steps for those children of one node under which no leaf was read."""
        tree, faults, harmless = self._tree, self._story.faults, []
        for branch in branches:
            leaves = tree.leaves_in_order(branch)
            if not (skipped := [leaf for leaf in leaves if leaf in faults]):
                harmless.append(branch)
                continue
            self._marks |= {
                leaf: faults[leaf].mark if leaf in faults else "unread" for leaf in leaves
            }
            sentence = faults[skipped[0]].sentence
            if len(skipped) > 1:
                below = f"the leaves under {tree.labels[branch]}"
                sentence = f"Skip {below}, though they could change the answer."
            nodes = list(dict.fromkeys([*skipped, *leaves]))
            self._step(sentence, nodes, wrong=True, window=self._known.window(branch))
        if harmless:
            self._leave(harmless)

    def _leave(self, branches: list[int]) -> None:
        tree, window, below = self._tree, self._known.window(branches[0]), list(branches)
        for node in below:
            below += tree.branches[node]
        names = listing([tree.labels[node] for node in branches])
        if self._prunes and window.alpha + tree.tolerance >= window.beta:
            mark, sentence = "pruned", f"Prune {names}: {why_closed(tree, window)}."
        elif tree.public.issuperset(tree.leaves.intersection(below)):
            mark, sentence = "finished", f"The rules alone give the value of {names}."
        else:
            mark, sentence = "unread", f"Leave {names} unread."
        self._marks |= dict.fromkeys(below, mark)
        self._step(sentence, below, wrong=False, window=window)
        if mark == "finished":
            self._steps[-1]["learnt"] = self._learn([node for node in below if node in tree.leaves])

    def _step(self, text: str, nodes: Sequence[int], *, wrong: bool, window: Window | None) -> None:
        step: dict[str, Any] = {"text": text, "nodes": [self._tree.labels[n] for n in nodes]}
        if wrong:
            step["wrong"] = True
        if self._prunes and window is not None:
            step["window"] = [brief(window.alpha), brief(window.beta)]
        self._steps.append(step)


def why_closed(tree: Tree, window: Window, *, past: bool = False) -> str:
    alpha, beta = brief(window.alpha), brief(window.beta)
    has, is_ = ("had", "was") if past else ("has", "is")
    at_max, at_min = tree.labels[window.alpha_at], tree.labels[window.beta_at]
    if window.alpha_at < window.beta_at:
        return f"MAX already {has} {alpha} at {at_max}, and MIN node {at_min} {is_} down to {beta}"
    return f"MIN already {has} {beta} at {at_min}, and MAX node {at_max} {is_} up to {alpha}"


def _bound(tree: Tree, low: float, high: float) -> str:
    least, most = backed_up(tree, low), backed_up(tree, high)
    if low == high:
        return least
    if low == -inf:
        return "" if high == inf else f"≤{most}"
    return f"≥{least}" if high == inf else f"{least}…{most}"


def _in_words(label: str, bound: str) -> str:
    words = bound.replace("≤", "at most ").replace("≥", "at least ").replace("…", " to ")
    return f"{label} is worth {words}"
