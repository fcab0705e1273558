"""Where in the student's code each step of a tree search was made."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from grader.core.recording import MOVE, RETURN, Moment, Stop, Value
from grader.domains.trees import proof
from grader.domains.trees.picture import students_steps
from grader.domains.trees.search import A_STATE, Search
from grader.domains.trees.steps import backed_up, named

# By a node's mark, what the line that asked for its value did.
_READS = {
    "read": "read leaf {}",
    "estimated": "looked at the estimate of {}",
    "wasted": "read leaf {}, which could not matter",
    "out of turn": "read leaf {} before its turn",
    "too deep": "read {}, which lies below the depth limit",
    "too shallow": "took the estimate of {}, where it had to search deeper",
}


def stops_of(search: Search) -> list[Stop]:
    return _Locator(search).stops()


class _Locator:
    def __init__(self, search: Search) -> None:
        self._search, self._tree, self._recording = search, search.tree, search.run.recording
        self._nodes = {label: node for node, label in enumerate(search.tree.labels)}
        self._order = {id(moment): at for at, moment in enumerate(self._recording.moments)}
        told = students_steps(search)
        self._steps: list[dict[str, Any]] = told["steps"]
        self._marks: dict[str, str] = told["marks"]
        # Each return of a call that was given a state, with that state's node and the call's start.
        self._returns = [
            (end, node, start)
            for start, end in self._recording.calls()
            if end.stack and (node := self._node_given(start.subject)) is not None
        ]

    def _node_given(self, call: Value) -> int | None:
        states = (A_STATE.fullmatch(value.label) for value in call.entries.values())
        return next((self._nodes.get(state["label"]) for state in states if state), None)

    def stops(self) -> list[Stop]:
        if (ending := self._recording.ending) is None:
            return []
        located = [*self._inner_returns(), *self._picture_steps(ending)]
        is_wrong = self._steps[-1].get("wrong") or not any(stop.wrong for stop in located)
        last = Stop(ending, Stop.at(ending).did, is_wrong, len(self._steps))
        return self._recording.in_order([last, *located])

    def _is_before(self, first: Moment, second: Moment) -> bool:
        return self._order[id(first)] < self._order[id(second)]

    def _read_of(self, node: int) -> Moment | None:
        trace, state = self._search.run.trace, self._tree.states[node]
        return self._recording.question(trace.index(state)) if state in trace else None

    def _picture_steps(self, ending: Moment) -> Iterator[Stop]:
        latest_read = None
        for number, step in enumerate(self._steps[:-1], 1):
            label, wrong = step["nodes"][0], step.get("wrong", False)
            node, mark = self._nodes[label], self._marks[label]
            if mark in _READS and (moment := self._read_of(node)):
                latest_read = moment
                yield Stop(moment, _READS[mark].format(named(self._tree, node)), wrong, number)
            elif mark == "walked":
                yield from self._walk_into(node, number)
            elif mark == "skipped":
                moment = self._return_above(node, latest_read) or ending
                if moment.kind == RETURN:
                    did = f"{Stop.at(moment).did} without reading {named(self._tree, node)}"
                    yield Stop(moment, f"{did}, which it had to read", True, number)

    def _walk_into(self, leaf: int, number: int) -> Iterator[Stop]:
        walk = self._search.first_walk
        node = walk.node if walk else leaf
        did = f"made a move from {self._tree.labels[node]}, though nothing below it was needed"
        for moment in self._recording.of_kind(MOVE):
            if moment.subject.number == self._tree.states[node]:
                yield Stop(moment, did, True, number)

    def _return_above(self, leaf: int, latest_read: Moment | None) -> Moment | None:
        """Where the search left the node under which this leaf lies. If the calls' states cannot
        be told, that is the first return from above the call that read last."""
        above = self._tree.path(leaf)
        ends = [end for end, node, _ in self._returns if node in above]
        if latest_read is None:
            return ends[0] if ends else None
        callers = [call.number for call in latest_read.stack[:-1]]
        ends = ends or [end for end in self._recording.of_kind(RETURN) if end.call in callers]
        return next((end for end in ends if self._is_before(latest_read, end)), None)

    def _inner_returns(self) -> Iterator[Stop]:
        tree, is_answer_wrong = self._tree, self._steps[-1].get("wrong", False)
        values = proof.backed_up_values(tree)
        for end, node, start in self._returns:
            if node >= tree.size or not self._search.run.returned:
                continue
            did, label = Stop.at(end).did, tree.labels[node]
            if is_answer_wrong and self._is_misjudged(node, values[node], start, end):
                worth = backed_up(tree, values[node])
                yield Stop(end, f"{did} for {label}, which is worth {worth}", wrong=True)
            elif node not in tree.leaves and self._read_within(self._search.reads, start, end):
                yield Stop(end, f"{did} for {label}")

    def _read_within(self, nodes: Iterable[int], start: Moment, end: Moment) -> list[int]:
        """Those of the nodes that were first read during one call."""
        reads = ((node, self._read_of(node)) for node in nodes)
        return [
            node
            for node, read in reads
            if read and self._is_before(start, read) and self._is_before(read, end)
        ]

    def _is_misjudged(self, node: int, worth: float, start: Moment, end: Moment) -> bool:
        """Whether a call read every leaf of its node, and returned some other number than the
        node's value. Negamax negates that, and a fail-hard search may return a bound instead."""
        leaves = self._tree.leaves_in_order(node)
        if len(self._read_within(leaves, start, end)) < len(leaves):
            return False
        given = start.subject.entries.values() if "pruning" in self._search.task.points else ()
        allowed = [abs(worth), *(abs(each.number) for each in given if each.number is not None)]
        parts = end.subject.parts or [end.subject]
        returned = [abs(each.number) for each in parts if each.number is not None]
        tolerance = self._tree.tolerance
        is_near = (a == b or abs(a - b) <= tolerance for a in returned for b in allowed)
        return bool(returned) and not any(is_near)
