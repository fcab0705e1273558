"""The verdict on a depth-limited search from a real position: that on any tree, and what ordering
moves or keeping a cache saves."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property
from types import MappingProxyType
from typing import Any

from grader.contract.convention import Source
from grader.contract.judge import Behaviour, Doubt
from grader.core.case import Run
from grader.core.results import Finding, Picture
from grader.core.scoring import (
    PASS,
    AtLeastOne,
    EveryCase,
    Mark,
    PartCredit,
    Share,
    Verdict,
    mark_for,
)
from grader.core.text import listing, plural, shown
from grader.domains.positions import routes
from grader.domains.positions.convention import PositionConvention, position_tree
from grader.domains.positions.tree import ELSEWHERE, FINISHED_BELOW, MOST_PLIES_BELOW, PositionTree
from grader.domains.rules.pictures import grid_of, where
from grader.domains.rules.script import spoken
from grader.domains.trees import proof
from grader.domains.trees.judge import UNEARNED, TreeAssessment, TreeJudge
from grader.domains.trees.picture import draw
from grader.domains.trees.proof import Breach, Knowledge
from grader.domains.trees.search import TreeCase
from grader.domains.trees.worlds.notation import MAX, MIN
from grader.figures.model import Figure

ORDERING = Share(nothing=0.15, full=0.4, tolerated=("unordered",))
BOTH_PLAYERS = frozenset((MAX, MIN))
# The reasons for which a right search too can fail any one case.
SHORT_OF_AN_AIM = ("unordered", "repeats", "uncut")
_MOST_NODES_DRAWN = 130
_MOST_TRANSPOSITIONS_NAMED = 3


class PositionAssessment(TreeAssessment):
    aspects = (*TreeAssessment.aspects, "ordering", "cache")
    convention: PositionConvention
    tree: PositionTree

    def __init__(self, judge: PositionJudge, case: TreeCase, run: Run) -> None:
        super().__init__(judge, case, run)
        self.sorting_players = judge.style & BOTH_PLAYERS
        self._is_family_passed = case.family in judge.style

    @cached_property
    def states_read(self) -> Sequence[int]:
        """The reads within the tree, with repeats."""
        return [state for state in self.run.trace if state < self.tree.size]

    @cached_property
    def read_elsewhere(self) -> set[int]:
        """Where else it read, as `tree.ELSEWHERE` and its neighbours say."""
        return {each - self.tree.size for each in self.run.trace if each >= self.tree.size}

    @cached_property
    def route(self) -> routes.Route | None:
        policy = self.settings.pruning
        return routes.kindest_route(self.tree, self.states_read, policy, self.sorting_players)

    @cached_property
    def reads(self) -> tuple[int, ...]:
        if self.tree.is_exact:
            return tuple(dict.fromkeys(self.states_read))
        return routes.nodes_read(self.tree, self.states_read, self.route)

    @cached_property
    def known(self) -> Knowledge:
        tree = self.tree
        return Knowledge(tree, [*tree.unfolded(self.states_read), *tree.public], tree.bounds)

    @property
    def opened(self) -> frozenset[int]:
        """A search may look ahead in the real game to order its moves. So only one that made every
        move, even two plies inside a part that it pruned, has walked."""
        tree, opened = self.tree, super().opened
        if not tree.is_exact or len(opened) < tree.size - len(tree.leaves):
            return frozenset()
        walked = proof.walked(tree, self.reads, opened)
        return opened if any(tree.parents[node] in walked for node in walked) else frozenset()

    def wastes(self) -> Iterator[Breach]:
        if self.tree.is_exact:
            return super().wastes()
        nodes = list(dict.fromkeys(self.route.nodes if self.route else ()))
        first = set({self.tree.states[node]: node for node in reversed(nodes)}.values())
        wastes = proof.wastes(self.tree, nodes, self.settings.pruning, self.sorting_players)
        return (each for each in wastes if each.node in first)

    @cached_property
    def first_forbidden_step(self) -> Breach | None:
        return super().first_forbidden_step if self.tree.is_exact else None

    def marks(self) -> Verdict:
        """Without the cache of verdicts by reads, since repeats matter here."""
        verdict, criterion = self._marks(), self.tree.aim.criterion
        marks = dict(verdict.marks)
        if not self.tree.is_exact:
            marks.pop("count", None)
        if criterion in ("ordering", "cache"):
            marks[criterion] = self._savings_mark(criterion)
        if self._is_family_passed and marks[criterion].reason in SHORT_OF_AN_AIM:
            marks[criterion] = PASS
        return verdict._replace(marks=marks)

    @property
    def is_proven(self) -> bool:
        return self._is_proven(self._value_mark(), self._move_mark())

    def _savings_mark(self, criterion: str) -> Mark:
        aim = self.tree.aim
        possible = aim.unordered - aim.ordered
        if not self.is_proven:
            return UNEARNED._replace(possible=possible)
        if criterion == "cache":
            return mark_for("" if routes.shows_a_cache(self.tree, self.states_read) else "repeats")
        saved = aim.unordered - routes.last_choices(self.tree, self.states_read)
        mark = mark_for("" if saved >= ORDERING.full * possible else "unordered")
        return mark._replace(achieved=saved, possible=possible)

    def _with_pruning(self, marks: dict[str, Mark], is_proven: bool) -> Verdict:
        tree, expected = self.tree, self.expected
        if tree.aim.criterion:
            return Verdict(marks)  # Its family is there for another criterion.
        if tree.is_exact:
            return super()._with_pruning(marks, is_proven)
        possible = tree.pruned(expected.weakest_reads)
        if not possible or self._is_forced:
            return Verdict(marks)
        if not is_proven:
            return Verdict({**marks, "pruning": UNEARNED._replace(possible=possible)})
        if self.route is None:
            return Verdict({**marks, "pruning": PASS})
        waste = self.route.waste
        # A cache saves reads too, but cuts nothing. A case that shows neither a cut nor waste is
        # excused, so that it earns nothing for code that wastes reads elsewhere.
        has_cut = any(leaf in tree.seen for leaf in self.unknown_leaves)
        pruned = tree.pruned(self.route.nodes) if has_cut else 0
        reason = "" if has_cut and waste == "none" else "wasted"
        marks["pruning"] = Mark(waste != "some", reason, True, pruned, possible)
        return Verdict(marks, allows_excuses=waste != "some")

    def behaviour(self) -> Behaviour:
        tree, answer = self.tree, self.answer
        read = sum(1 << state for state in tree.leaf_reads(self.states_read))
        return {
            "value": answer.value,
            "move": answer.move,
            "pruning": -read if self.opened else read,
            "count": answer.pruned,
            "ordering": read,
            "cache": (read, len(self.states_read)) if tree.aim.criterion == "cache" else None,
        }

    def finding(self, criterion: str) -> Finding:
        reason = self.verdict.marks[criterion].reason
        if reason == "unordered":
            finding = self._too_little_saved()
        elif reason == "repeats":
            finding = self._nothing_remembered()
        else:
            finding = super().finding(criterion)
        evidence = (*self._legend(), *finding.evidence, *self._reads_elsewhere())
        return replace(finding, evidence=evidence)

    def _too_little_saved(self) -> Finding:
        aim, count = self.tree.aim, routes.last_choices(self.tree, self.states_read)
        return Finding(
            f"`{self.task.function}` found the right answer, but its order of moves saves too "
            "little.",
            (
                f"At depth {self.tree.depth} it read the leaves of {plural(count, 'position')}. "
                f"Alpha-beta needs those of {aim.unordered} with no ordering, and of "
                f"{aim.ordered} if each player tries their best-looking move first.",
                f"Full marks need {ORDERING.full:.0%} of that saving, over all such positions.",
            ),
        )

    def _nothing_remembered(self) -> Finding:
        tree, reads = self.tree, self.tree.leaf_reads(self.states_read)
        evidence = [
            f"At depth {tree.depth} it made {plural(reads.total(), 'evaluation')} of "
            f"{plural(len(reads), 'different leaf', 'different leaves')}."
        ]
        twice = (nodes for state, nodes in tree.copies.items() if state not in tree.leaves)
        if same := next((nodes for nodes in twice if len(nodes) > 1), None):
            first, second = (self._moves_to(node) for node in same[:2])
            evidence.append(f"For example, {first} and {second} lead to one and the same position.")
        problem = (
            f"`{self.task.function}` found the right answer, but no read was saved by a cache."
        )
        return Finding(problem, tuple(evidence))

    def _moves_to(self, node: int) -> str:
        moves = (spoken(self.tree.shape.moves[each]) for each in self.tree.path(node)[-2::-1])
        return f"`{' then '.join(moves)}`"

    def _legend(self) -> Iterator[str]:
        tree = self.tree
        yield f"{where(tree.shape.line)} {tree.root.player} is to move."
        if tree.shape.is_summary:
            yield "Each move is shown with what it is worth under best play."
        elif not self.convention.to_the_end:
            yield "The numbers are the grader's own evaluation, for MAX."
        if self.convention.negates_value(tree) and self.answer.value is not None:
            yield (
                f"Your function answers for MIN here, so its {shown(-self.answer.value)} is "
                f"{shown(self.answer.value)} for MAX."
            )
        if tree.size <= _MOST_NODES_DRAWN and not self.convention.to_the_end:
            for state in tree.shared_states()[:_MOST_TRANSPOSITIONS_NAMED]:
                yield (
                    f"{listing([tree.labels[n] for n in tree.copies[state]])} are the same "
                    "position."
                )

    def _reads_elsewhere(self) -> Iterator[str]:
        if below := [plies + 1 for plies in self.read_elsewhere if plies < MOST_PLIES_BELOW]:
            yield (
                f"Your search evaluated a position {plural(max(below), 'move')} below the depth "
                "limit."
            )
        elif FINISHED_BELOW in self.read_elsewhere:
            yield "Your search reached the end of a game that is not in this tree."
        elif ELSEWHERE in self.read_elsewhere:
            yield "Your search evaluated a position to which no moves within the depth limit lead."

    def picture(self) -> Picture | None:
        tree, board = self.tree, self.tree.shape.board
        position = Figure(
            "", [grid_of(board, f"Position A: {tree.root.player} to move")] if board else []
        )
        if tree.size > _MOST_NODES_DRAWN:
            return position.as_picture() if board else None
        data = draw(self).data
        for node, drawn in enumerate(data["nodes"][1:], 1):
            drawn["move"] = spoken(tree.shape.moves[node])
        return Picture("tree", {**data, "position": position.as_picture().data})

    def snippet(self, criterion: str) -> Source:
        source, tree = super().snippet(criterion), self.tree
        reason, breach = self.verdict.marks[criterion].reason, self.first_breach
        if reason == "unordered":
            # It should leave out some of the leaves that the best order does without.
            unneeded = self.tree.leaf_reads(self.states_read).keys() - set(tree.aim.ordered_reads)
            names = " ".join(tree.labels[state] for state in sorted(unneeded))
            check = f"len(set(position.read) & set({names!r}.split())) <= {len(unneeded) // 2}"
            return source._replace(checks=[check])
        if reason == "repeats":
            return source._replace(checks=[f"len(position.read) < {len(self.run.trace)}"])
        if reason == "wasted" and breach and not tree.is_exact:
            # A right search may need the same state later, at another node.
            state = tree.states[breach.node]
            reads = self.run.trace.index(state) + 1
            return source._replace(
                checks=[f"{tree.labels[state]!r} not in position.read[:{reads}]"]
            )
        return source


class PositionJudge(TreeJudge):
    scoring: Mapping[str, EveryCase] = MappingProxyType(
        {"pruning": PartCredit(), "ordering": ORDERING, "cache": AtLeastOne("repeats")}
    )
    convention: PositionConvention

    def fitted(self, cases: Sequence[TreeCase], runs: Sequence[Run]) -> PositionJudge:
        """Its `style` also names each family that is judged as a whole, and that the code passes.
        A case of such a family is then no example of a failure."""
        trees = [position_tree(case.expected.tree) for case in cases]
        judge = copy(self)
        judge.style = self._players(
            [(tree, run.trace) for tree, run in zip(trees, runs, strict=True)]
        )
        marks: dict[tuple[str, str], list[Mark]] = {}
        for tree, case, run in zip(trees, cases, runs, strict=True):
            if (criterion := tree.aim.criterion) in self.scoring:
                mark = judge.assess(case, run).verdict.marks[criterion]
                marks.setdefault((criterion, case.family), []).append(mark)
        judge.style |= {
            family
            for (criterion, family), each in marks.items()
            if all(mark.passed for mark in self.scoring[criterion].settle(each))
        }
        return judge

    def _players(self, searches: Sequence[tuple[PositionTree, Sequence[int]]]) -> frozenset[str]:
        """Those whose moves the code sorts."""
        return (
            routes.players_that_sort(searches) if self.convention.allows_ordering else frozenset()
        )

    def describe(self, case: TreeCase) -> dict[str, Any]:
        tree = position_tree(case.expected.tree)
        details = {
            "depth": tree.depth,
            "values": tree.depth and repr(tree.nested()),
            "reads": tree.aim.reads,
            "looking_for": tree.aim.cut,
        }
        return {"moves": list(tree.shape.line)} | {
            key: value for key, value in details.items() if value
        }

    def doubt(self, assessments: Sequence[PositionAssessment]) -> Doubt | None:
        """Neither can be told from a fault in how the task hands over its evaluation."""
        answered = [each for each in assessments if each.run.returned]
        if self.convention.to_the_end or not any(each.failed for each in answered):
            return None
        if not any(each.run.trace for each in assessments):
            return Doubt("it never asks for the task's evaluation, and may be right by another")
        if all(set(each.run.trace) <= {each.tree.size + ELSEWHERE} for each in answered):
            return Doubt("the game's `key` does not know any of the states that it evaluates")
        return None
