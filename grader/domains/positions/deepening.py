"""The verdict on iterative deepening, under a clock that runs down with each read."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple

from grader.contract.convention import Source
from grader.contract.judge import Assessment, Behaviour
from grader.core.recording import Stop
from grader.core.results import Finding, Picture
from grader.core.scoring import Verdict, mark_for
from grader.core.text import listing, number, plural
from grader.domains.positions.judge import PositionAssessment
from grader.domains.positions.tree import ELSEWHERE
from grader.domains.positions.world import Clock
from grader.domains.rules.pictures import grid_of
from grader.domains.rules.script import spoken
from grader.domains.trees import evidence, proof
from grader.domains.trees.proof import Knowledge
from grader.domains.trees.shape import Tree
from grader.domains.trees.worlds.notation import MAX
from grader.figures.model import Figure, Part, Table


class Depth(NamedTuple):
    """What a run's reads show of one depth limit.

    is_finished  whether they proved a best move before any read went deeper
    proven       the children of the root that they prove to be best
    """

    tree: Tree
    known: Knowledge
    is_finished: bool
    proven: list[int]


class DeepeningAssessment(PositionAssessment):
    aspects = ("deepening",)

    @property
    def time_left(self) -> float:
        clock = Clock(self.convention.settings.move_seconds, self.tree.aim.reads)
        return clock.left_after(len(self.run.trace))

    @cached_property
    def _plies_read(self) -> list[int]:
        """The ply of each read. Any read outside the tree counts as just below it."""
        tree, idle = self.tree, self.tree.size + ELSEWHERE
        below = tree.plies[-1] + 1
        return [
            0 if s == idle else tree.plies[s] if s < tree.size else below for s in self.run.trace
        ]

    @cached_property
    def depths(self) -> dict[int, Depth]:
        return {depth: self._depth(depth) for depth in range(1, self.tree.plies[-1] + 1)}

    def _depth(self, depth: int) -> Depth:
        tree = self.tree
        cut = self.case.remembered("trees", depth, lambda: Tree(tree.root, depth))

        def knowledge(count: int) -> Knowledge:
            return Knowledge(
                cut, [*tree.unfolded(self.run.trace[:count]), *tree.public], tree.bounds
            )

        early = knowledge(len(list(takewhile(lambda ply: ply <= depth, self._plies_read))))
        known, children = knowledge(len(self.run.trace)), cut.branches[0]
        is_finished = any(map(early.proves_best, children))
        return Depth(cut, known, is_finished, list(filter(known.proves_best, children)))

    @cached_property
    def finished(self) -> list[int]:
        return [depth for depth, each in self.depths.items() if each.is_finished]

    @property
    def deepest(self) -> int:
        return max(self.finished, default=0)

    @property
    def went_deeper(self) -> bool:
        return max(self._plies_read, default=0) > self.deepest

    def _is_justified(self, child: int) -> bool:
        """The time may run out between a depth's last needed read and its end. And an unfinished
        depth may already show that some move beats the best one so far."""
        if self.deepest == self.tree.plies[-1] and self.went_deeper:
            return True  # It may have finished a depth that the tree does not reach.
        for depth in self.finished[-1:] if self.went_deeper else self.finished[-2:]:
            best = self.depths[depth].proven
            deeper = [each.known for other, each in self.depths.items() if other > depth]
            if child in best or any(self._beats(k, child, other) for k in deeper for other in best):
                return True
        return False

    def _beats(self, known: Knowledge, child: int, other: int) -> bool:
        if self.tree.root.player == MAX:
            return known.low[child] >= known.high[other]
        return known.high[child] <= known.low[other]

    @cached_property
    def reason(self) -> str:
        if self.time_left <= 0:
            return "late"
        if self.chosen is None:
            return "form"
        if self.deepest < self.tree.aim.least_depth:
            return "shallow"
        return "" if self._is_justified(self.chosen) else "wrong"

    def marks(self) -> Verdict:
        return Verdict({"deepening": mark_for(self.reason)})

    def behaviour(self) -> Behaviour:
        return {"deepening": (self.reason, self.answer.move, self.deepest)}

    def _best_at(self, depth: int) -> list[str]:
        return [
            self.tree.shape.moves[child] for child in proof.best_children(self.depths[depth].tree)
        ]

    def finding(self, criterion: str) -> Finding:
        name, least = f"`{self.task.function}`", self.tree.aim.least_depth
        finished = f"finished depth {self.deepest}" if self.deepest else "finished no depth"
        if self.reason == "late":
            problem = f"{name} returned after its time had run out."
        elif self.reason == "form":
            problem = evidence.finding(self, criterion).problem
        elif self.reason == "shallow":
            problem = f"{name} {finished}, but had time to finish depth {least}."
        else:
            best = listing([f"`{move}`" for move in self._best_at(self.deepest)], "or")
            problem = (
                f"{name} chose `{self.answer.move}`, but it {finished}, where the best is {best}."
            )
        facts = (
            f"It made {plural(len(self.run.trace), 'evaluation')}, {finished}, and returned "
            f"`{self.run.as_returned}` when `time_left()` said {number(round(self.time_left, 4))}."
        )
        return Finding(problem, (next(self._legend()), facts))

    def _rows(self) -> Iterator[list[str | float]]:
        for depth, each in self.depths.items():
            reads = self._plies_read.count(depth)
            state = "finished" if each.is_finished else "unfinished" if reads else "not begun"
            yield [depth, reads, state, listing(list(map(spoken, self._best_at(depth))), "or")]

    def picture(self) -> Picture:
        tree, headings = self.tree, ["Depth", "Reads", "Your search", "Best move"]
        parts: list[Part] = [
            Table(list(self._rows()), headings, [d - 1 for d in self.finished[-1:]])
        ]
        if tree.shape.board:
            parts.insert(0, grid_of(tree.shape.board, f"{tree.root.player} to move"))
        return Figure("Your search, depth by depth", parts).as_picture()

    def stops(self) -> Sequence[Stop]:
        """Its reads are many searches, which no one tree's steps tell."""
        return Assessment.stops(self)

    def snippet(self, criterion: str) -> Source:
        parts, tree = self.settings.returns, self.tree
        part = f"answer[{parts.index('move')}]" if len(parts) > 1 else "answer"
        move = self.convention.move_in_a_snippet.format(part)
        if self.reason == "late":
            check = "position.time_left() > 0"
        elif self.reason == "form":
            check = f"{move} in {list(tree.moves[0])}"
        elif self.reason == "shallow":
            read, least = set(self.states_read), tree.aim.least_depth
            unread = [n for n in tree.copies if tree.plies[n] == least and n not in read]
            check = f"set(position.read) & set({[tree.labels[node] for node in unread]})"
        else:
            check = f"{move} in {self._best_at(self.deepest)}"
        return self.convention.call_source(self.case)._replace(shown="answer", checks=[check])
