"""The `tree` kind of task."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property
from typing import Any

from grader.contract.diagnostics import Shrinker
from grader.contract.kind import Kind, public_dice
from grader.contract.models import Models
from grader.core.case import Run
from grader.core.dice import Dice
from grader.core.tasks import Task
from grader.core.text import listing
from grader.domains.trees.authoring import rules, shrinking
from grader.domains.trees.authoring.cases import CaseMaker
from grader.domains.trees.authoring.written import broken_rules, checked_tree
from grader.domains.trees.conventions.base import TreeConvention
from grader.domains.trees.conventions.berkeley import BerkeleyConvention
from grader.domains.trees.conventions.games import AimaConvention, GameConvention
from grader.domains.trees.conventions.nested import DictConvention, RecordedListConvention
from grader.domains.trees.conventions.positional import (
    FlatConvention,
    ListConvention,
    NodeConvention,
)
from grader.domains.trees.judge import TreeJudge
from grader.domains.trees.search import TreeCase
from grader.domains.trees.settings import TreeSettings, interface_named
from grader.domains.trees.shape import Tree

_CONVENTIONS: Mapping[str, type[TreeConvention]] = {
    "aima": AimaConvention,
    "berkeley": BerkeleyConvention,
    "dict": DictConvention,
    "flat": FlatConvention,
    "game": GameConvention,
    "list": ListConvention,
    "node": NodeConvention,
}
# Each read is a round trip to the grader, and many small trees show more than a few large ones.
_MOST_HIDDEN_LEAVES = 10
# How many random trees are tried, to find one that shows a mistake which the patterns miss.
_MOST_TRIES = 8000
# How many trees of a fixed shape are tried on a mistake, before it is taken to be harmless there.
_SHAPED_TREES_TRIED = 400


class GameTrees(Kind[TreeSettings]):
    settings_class = TreeSettings

    def __init__(self, task: Task[TreeSettings], scripts: Mapping[str, str]) -> None:
        super().__init__(task, scripts)
        interface = interface_named(task.settings.interface)
        sees_list = interface == "list" and "pruning" in task.points
        self._convention = (RecordedListConvention if sees_list else _CONVENTIONS[interface])(task)
        self.takes_call = bool(interface != "berkeley")
        self._maker = CaseMaker(self._convention)

    def problems(self) -> Iterator[str]:
        return rules.problems(self._convention)

    def rules(self) -> Iterator[str]:
        return rules.for_the_handout(self._convention)

    def judge(self) -> TreeJudge:
        return self._maker.judge

    def shrinker(self) -> TreeShrinker:
        return TreeShrinker(self._maker)

    def models(self) -> Models[TreeSettings]:
        return self._models

    @cached_property
    def _models(self) -> Models[TreeSettings]:
        # They are slow to import, and right code needs none once the public cases are cached.
        from grader.domains.trees.authoring.models import TreeModels

        maker = self._maker
        if self._convention.has_patterns:
            return TreeModels(self._convention, maker.features)
        sample = cache(lambda: list(maker.sample(Dice("sample"), _SHAPED_TREES_TRIED)))
        return TreeModels(
            self._convention, maker.features, lambda m: bool(maker.first_failed(m, sample()))
        )

    def cases(self, dice: Dice) -> list[TreeCase]:
        families, patterns = self._maker.families, len(self._maker.generator.placements)
        each, extra = divmod(max(self.settings.cases, len(families)), len(families))
        keeps_its_size = self._convention.complete_trees or self.settings.shared_states
        most_leaves = None if keeps_its_size else _MOST_HIDDEN_LEAVES
        return [
            self._maker.generated(replace(family, most_leaves=most_leaves), patterns + index, dice)
            for position, family in enumerate(families)
            for index in range(each + 1 if position < extra else each)
        ]

    def sample_cases(self, dice: Dice) -> list[TreeCase]:
        return [*self._patterns(public_dice(self.task)), *self.cases(dice)]

    def _patterns(self, dice: Dice) -> list[TreeCase]:
        """Each family's pattern, or a random tree where there is none."""
        maker, patterns = self._maker, len(self._maker.generator.placements)
        return [
            maker.generated(family, index, dice)
            for family in maker.families
            for index in range(
                patterns if self._convention.has_patterns and not family.large else 1
            )
        ]

    def public_cases(self, dice: Dice) -> list[TreeCase]:
        """The patterns, and one more for each known mistake that those miss."""
        maker, cases = self._maker, self._patterns(dice)
        for model in self.models().wrong():
            if model.usual and not maker.first_failed(model, cases):
                spare = maker.sample(dice.split(model.name), _MOST_TRIES)
                if case := maker.first_failed(model, spare):
                    cases.append(case)
        return cases

    def probes(self, public_cases: Sequence[TreeCase]) -> Sequence[TreeCase]:
        """Each family's pattern as MAX and as MIN meet it, and one of its random trees.

        Agents and rounds can be miscounted with no choice to make. A kit cannot shrink a tree, so
        it is given each such line of play.
        """
        maker, dice = self._maker, public_dice(self.task)
        if not self._convention.has_patterns:
            return [*public_cases, *self.cases(dice)]
        placements = maker.generator.placements
        shallow = [index for index, each in enumerate(placements) if each.plies_down < 2]
        probes = []
        for family in maker.families:
            if family.large:
                continue
            probes += [maker.generated(family, index, dice) for index in shallow]
            random = maker.generated(family, len(placements), dice)
            # Wrong averages of small numbers often tie, and rounding would then pick the move.
            is_noisy = family.name in ("ties", "zeros") and random.expected.tree.tolerance
            if "value" in self.task.points or not is_noisy:
                probes.append(random)
        return [*probes, *map(self.case, maker.generator.lines_of_play())]

    def own_case(self, written: Mapping[str, Any], family: str) -> TreeCase:
        known = ["tree", "depth", "shared"]
        if self._convention.in_rounds:
            known = ["tree", "depth", "agents", "shared", "flat_scores"]
        if "tree" not in written or written.keys() - known:
            raise ValueError(f"give `tree`, and no key but {listing([f'`{k}`' for k in known])}")
        depth, agents = written.get("depth"), written.get("agents")
        if any(n is not None and (type(n) is not int or n < 1) for n in (depth, agents)):
            raise ValueError("`depth` and `agents` must be whole numbers from 1 up")
        if written.get("shared") and not self.settings.shared_states:
            raise ValueError("`shared` needs `shared_states = true`; set that, or remove it")
        tree = self._maker.generator.own(checked_tree(written["tree"]), depth, agents or 0)
        if problem := next(broken_rules(tree, self.settings), None):
            raise ValueError(problem)
        return self._maker.case(tree, family, flat_scores=bool(written.get("flat_scores")))

    def case(self, tree: Tree) -> TreeCase:
        """A case for a tree that belongs to no family."""
        return self._maker.case(tree, "example")


class TreeShrinker(Shrinker[TreeCase]):
    def __init__(self, maker: CaseMaker) -> None:
        self._maker = maker

    def size(self, case: TreeCase) -> tuple[float, ...]:
        return shrinking.complexity(case.expected.tree.root, case.expected.tree.depth)

    def simpler(self, case: TreeCase) -> Iterator[TreeCase]:
        return self._cases_like(case, self._maker.generator.simpler(case.expected.tree))

    def disproving(self, case: TreeCase, run: Run) -> Iterator[TreeCase]:
        tree, convention = case.expected.tree, self._maker.convention
        reads, largest = convention.reads(tree, run.trace), convention.settings.largest_value
        return self._cases_like(case, shrinking.with_extreme_unread_leaves(tree, reads, largest))

    def _cases_like(self, case: TreeCase, trees: Iterable[Tree]) -> Iterator[TreeCase]:
        for tree in trees:
            yield self._maker.case(tree, case.family, flat_scores=case.expected.flat_scores)
