"""Making tree cases, and solving them with the reference."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from itertools import product
from math import inf
from typing import TYPE_CHECKING, Any

from grader.dice import Dice
from grader.kinds.maker import Maker, Model
from grader.kinds.tree import shrinking
from grader.kinds.tree.families import families_for
from grader.kinds.tree.judge import TreeJudge
from grader.kinds.tree.layouts import Layout, layout_for
from grader.kinds.tree.rules import rules
from grader.kinds.tree.settings import TreeSettings, features
from grader.kinds.tree.shape import MAX, Expected, Tree, to_notation
from grader.suite import Case, Run
from reference.alphabeta import alphabeta
from reference.chance import UpToChance, WeightedTreeGame, expectiminimax
from reference.game import Answer
from reference.minimax import minimax

if TYPE_CHECKING:
    from grader.kinds.tree.models import Models


class TreeMaker(Maker):
    settings = TreeSettings

    @cached_property
    def _features(self) -> set[str]:
        return features(self.task.points, self.task.options)

    @cached_property
    def _layout(self) -> Layout:
        return layout_for(self.task.points, self.task.options)

    def judge(self) -> TreeJudge:
        return TreeJudge(self.task)

    def cases(self, dice: Dice) -> list[Case]:
        families = families_for(self._features)
        each, extra = divmod(self.task.options["cases"], len(families))
        return [
            self.case(
                self._layout.make(family, index, dice.split((family.name, index))), family.name
            )
            for position, family in enumerate(families)
            for index in range(each + (position < extra))
        ]

    def case(self, tree: Tree, family: str = "example") -> Case:
        visible = self._visible(tree)
        # A deal's own state has an estimate too, which says nothing.
        secret = [*tree.values, *(0 for _ in visible.get("deals", ()))]
        return Case(family, visible, secret, self._expected(tree))

    def rules(self) -> Sequence[str]:
        return list(rules(self.task))

    def right_styles(self) -> Sequence[Model]:
        return self._models().right_styles()

    def mistakes(self) -> Sequence[Model]:
        return self._models().mistakes()

    def size(self, case: Case) -> Any:
        return shrinking.complexity(case.expected.tree.root, case.expected.tree.depth)

    def simpler(self, case: Case) -> Iterator[Case]:
        return map(self.case, self._layout.simpler(case.expected.tree))

    def sharpened(self, case: Case, run: Run) -> Iterator[Case]:
        tree, largest = case.expected.tree, self.task.options["largest_value"]
        reads = tree.unfolded(run.reads) if tree.shared else run.reads
        return map(self.case, shrinking.against_the_answer(tree, reads, largest))

    def probes(self, public_cases: Sequence[Case]) -> Sequence[Case]:
        """From each family, the patterns planted for MAX and for MIN, and one random tree."""
        plantings = self._layout.plantings
        shallow = [index for index, planting in enumerate(plantings) if planting.plies_down < 2]
        by_family: dict[str, list[Case]] = {}
        for case in public_cases:
            by_family.setdefault(case.family, []).append(case)
        probes = [cases[i] for cases in by_family.values() for i in (*shallow, len(plantings))]
        if "value" in self.task.points:
            return probes
        # Wrong averages of a few small numbers often tie, and rounding would then pick the move.
        few_values = {by_family[name][len(plantings)] for name in ("ties", "zeros")}
        return [
            case for case in probes if not (case in few_values and case.expected.tree.tolerance)
        ]

    def _models(self) -> Models:
        # Right code is graded without them, and they are slow to import.
        from grader.kinds.tree.models import Models

        return Models(self.task, self._features)

    def _expected(self, tree: Tree) -> Expected:
        policy = self.task.options["pruning"]
        if not self._features & {"pruning", "count"}:
            game = _game(tree)
            solve = expectiminimax if tree.tolerance else minimax
            value, move = solve(game, 0, tree.depth or inf)
            return Expected(tree, value, move, game.reads, frozenset())
        ties, shared = policy["ties"], policy["root_window"] == "shared"
        (value, move), reads = _pruned(tree, prune_ties=ties != "keep")
        # A clamped value can hide a cut, so the root's window does not always spare reads.
        weakest: set[int] = set()
        for narrows in {True, shared}:
            style = {"prune_ties": ties == "prune", "shared_root_window": narrows}
            weakest.update(_pruned(tree, fail_hard=True, **style)[1])
        expected = Expected(tree, value, move, reads, frozenset(weakest))
        if "list" not in self._features:
            return expected
        permitted = product({ties != "keep", ties == "prune"}, (False, True), {True, shared})
        counts = [
            tree.pruned(
                _pruned(tree, prune_ties=cuts, fail_hard=clamps, shared_root_window=narrows)[1],
                self.task.options["counts"],
            )
            for cuts, clamps, narrows in permitted
        ]
        return expected._replace(counts=range(min(counts), max(counts) + 1))

    def _visible(self, tree: Tree) -> dict[str, Any]:
        if "list" in self._features:
            return {"players": tree.players, "tree": to_notation(tree.root, tree.root.player)}
        visible: dict[str, Any] = {
            "players": tree.players,
            "moves": tree.moves,
            "labels": tree.labels,
            "depth": tree.depth,
        }
        if tree.shared:
            states = tree.states
            visible["moves"] = [{m: states[c] for m, c in moves.items()} for moves in tree.moves]
        if tree.agents:
            finished = (node for node, moves in enumerate(tree.moves) if not moves)
            visible |= {"agents": tree.agents, "won": {n for n in finished if tree.values[n] >= 0}}
        elif "deals" in self._features:
            visible |= _deal_by_deal(tree)
        elif tree.tolerance:
            visible["odds"] = {
                number: dict(zip(tree.moves[number], node.odds, strict=True))
                for number, node in enumerate(tree.nodes)
                if node.odds
            }
        return visible


def _game(tree: Tree) -> WeightedTreeGame:
    return WeightedTreeGame(tree.players, tree.moves, tree.values, tree.weights)


def _pruned(
    tree: Tree, *, prune_ties: bool, fail_hard: bool = False, shared_root_window: bool = True
) -> tuple[Answer, tuple[int, ...]]:
    game, depth = _game(tree), tree.depth or inf
    search = partial(alphabeta, prune_ties=prune_ties, fail_hard=fail_hard)
    view = UpToChance(game, 0, depth, search) if tree.tolerance else game
    return search(view, 0, depth, shared_root_window=shared_root_window), game.reads


def _deal_by_deal(tree: Tree) -> dict[str, Any]:
    """The tables with a state added for each deal, whose moves lead to that deal's outcomes."""
    odds = tree.root.children[0].odds
    deals = range(len(odds))
    moves = [{m: tree.children[roll][deal] for m, roll in tree.moves[0].items()} for deal in deals]
    return {
        "players": [*tree.players, *(MAX for _ in deals)],
        "moves": [*tree.moves, *moves],
        "labels": [*tree.labels, *(f"A in deal {deal + 1}" for deal in deals)],
        "deals": [(odds[deal], tree.size + deal) for deal in deals],
    }


MAKER = TreeMaker
