"""Turning trees into a task's cases, each with the reference's solution."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import product
from math import inf

from grader.contract.models import Model, first_failed
from grader.core.case import Case, Numbers
from grader.core.dice import Dice
from grader.domains.trees.authoring.families import OWN_EVALUATION, Family, families_for
from grader.domains.trees.authoring.generators import generator_for
from grader.domains.trees.conventions.base import TreeConvention
from grader.domains.trees.judge import TreeAssessment, TreeJudge
from grader.domains.trees.mistakes import worded_for
from grader.domains.trees.search import TreeCase
from grader.domains.trees.shape import Expected, Tree
from reference.alphabeta import alphabeta
from reference.chance import UpToChance, WeightedTreeGame, expectiminimax
from reference.game import Answer
from reference.minimax import minimax
from reference.mistakes.features import Feature


class CaseMaker:
    def __init__(self, convention: TreeConvention) -> None:
        self.convention = convention
        self.judge = TreeJudge(convention, TreeAssessment, worded_for(convention))
        self.features = features_of(convention)
        self.families = families_for(self.features)
        self.generator = generator_for(convention)

    def case(self, tree: Tree, family: str, *, flat_scores: bool = False) -> TreeCase:
        flat_scores = flat_scores or family == OWN_EVALUATION
        expected = expected_of(self.convention, tree)._replace(flat_scores=flat_scores)
        return Case(family, self.convention.visible(expected), Numbers(tree.values), expected)

    def generated(self, family: Family, index: int, dice: Dice) -> TreeCase:
        """The family's case at this index. The first few hold its pattern."""
        tree = self.generator.make(family, index, dice.split((family.name, index)))
        return self.case(tree, family.name)

    def sample(self, dice: Dice, count: int) -> Iterator[TreeCase]:
        """Cases from each family in turn."""
        for index in range(count):
            yield self.generated(self.families[index % len(self.families)], index, dice)

    def first_failed(self, model: Model, cases: Iterable[TreeCase]) -> TreeCase | None:
        return first_failed(self.judge, model, cases)


def expected_of(convention: TreeConvention, tree: Tree) -> Expected:
    settings = convention.settings
    if not {"pruning", "count"} & convention.task.points.keys():
        game = _game(tree)
        search = expectiminimax if tree.tolerance else minimax
        value, move = search(game, 0, tree.depth or inf)
        return Expected(tree, value, move, game.reads, frozenset())
    may_prune_ties = settings.pruning.ties != "keep"
    must_prune_ties = settings.pruning.ties == "prune"
    # Both root windows count: a fail-hard search can read more with a shared one, not less.
    root_windows = {True, settings.pruning.root_window == "shared"}
    (value, move), reads = _alphabeta(tree, may_prune_ties)
    weakest: set[int] = set()
    for shared in root_windows:
        weakest.update(_alphabeta(tree, must_prune_ties, fail_hard=True, shared=shared)[1])
    expected = Expected(tree, value, move, reads, frozenset(weakest))
    if convention.sees_reads:
        return expected
    permitted = product({may_prune_ties, must_prune_ties}, (False, True), root_windows)
    counts = [tree.pruned(_alphabeta(tree, *style)[1], settings.counts) for style in permitted]
    return expected._replace(counts=range(min(counts), max(counts) + 1))


def solve(tree: Tree, *, keep_ties: bool) -> Expected:
    """The textbook's alpha-beta, for a lecture."""
    (value, move), reads = _alphabeta(tree, prune_ties=not keep_ties)
    return Expected(tree, value, move, reads, frozenset(reads))


def _game(tree: Tree) -> WeightedTreeGame:
    return WeightedTreeGame(tree.players, tree.moves, tree.values, tree.weights)


def _alphabeta(
    tree: Tree, prune_ties: bool, fail_hard: bool = False, shared: bool = True
) -> tuple[Answer, tuple[int, ...]]:
    """The answer and the reads. `shared` is whether the root's moves share a window."""
    game, depth = _game(tree), tree.depth or inf
    search = partial(alphabeta, prune_ties=prune_ties, fail_hard=fail_hard)
    view = UpToChance(game, 0, depth, search) if tree.tolerance else game
    return search(view, 0, depth, shared_root_window=shared), game.reads


def features_of(convention: TreeConvention) -> Feature:
    settings, points = convention.settings, convention.task.points
    policy, prunes, rounds = settings.pruning, "pruning" in points, convention.in_rounds
    dice = settings.chance and not rounds and settings.opponent == "best"
    unseen_cuts = settings.shared_states or not convention.sees_reads
    present = {
        Feature.MOVE: "move" in points,
        Feature.PAIR: "move" in points and "value" in points and convention.returns_pair,
        Feature.PRUNING: prunes,
        Feature.COUNT: "count" in points,
        Feature.UNSEEN_CUTS: unseen_cuts,
        Feature.CUTS: prunes or unseen_cuts,
        Feature.SHARED_ROOT_WINDOW: prunes and policy.root_window == "shared",
        Feature.PRUNED_TIES: prunes and "move" in points and policy.ties != "keep",
        Feature.TIES_KEPT: prunes and policy.ties == "keep",
        Feature.TIES_PRUNED: prunes and policy.ties == "prune",
        Feature.DEPTH: settings.depth_limited,
        Feature.MIN_ROOT: settings.min_root,
        Feature.FINISHED_ROOT: settings.finished_root,
        Feature.REPEATED_TURNS: settings.repeated_turns,
        Feature.HUGE_VALUES: settings.largest_value > 1_000_000,
        Feature.FRACTIONS: not settings.whole_numbers,
        Feature.FREE_SHAPES: not convention.complete_trees,
        Feature.LONG_GAMES: convention.has_patterns and not rounds,
        Feature.SHARED_STATES: settings.shared_states,
        Feature.CHANCE: settings.chance,
        Feature.DICE: dice,
        Feature.DEALS: settings.deals,
        Feature.UNEQUAL_ODDS: dice or settings.deals,
        Feature.PAYOFF_BY_PLAYER: convention.payoff_by_player,
        Feature.MOVES_BY_POSITION: not convention.names_moves,
        Feature.ROUNDS: rounds,
        Feature.PRUNING_IN_ROUNDS: rounds and prunes,
        Feature.RANDOM_GHOSTS: rounds and settings.chance,
    }
    return Feature(sum(feature.value for feature, has in present.items() if has))
