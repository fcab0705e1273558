"""Making tree cases, and solving them with the reference."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from functools import cached_property, partial
from itertools import chain, islice, product
from math import inf
from typing import TYPE_CHECKING, Any

from grader.contract.domain import Domain
from grader.contract.models import Model
from grader.core.case import Case, Numbers, Run
from grader.core.dice import Dice
from grader.core.tasks import Task
from grader.core.text import listing
from grader.domains.trees.authoring import growers, shrinking
from grader.domains.trees.authoring.complete import Complete
from grader.domains.trees.authoring.conflicts import conflicts
from grader.domains.trees.authoring.families import OWN_EVALUATION, Family, families_for
from grader.domains.trees.authoring.rules import rules
from grader.domains.trees.authoring.written import broken_promises, checked_tree
from grader.domains.trees.convention import TreeConvention
from grader.domains.trees.judge import TreeJudge
from grader.domains.trees.settings import TreeSettings, convention_named
from grader.domains.trees.shape import Expected, Tree
from reference.alphabeta import alphabeta
from reference.chance import UpToChance, WeightedTreeGame, expectiminimax
from reference.game import Answer
from reference.minimax import minimax
from reference.mistakes.features import Feature
from reference.programs import program

if TYPE_CHECKING:
    from grader.domains.trees.authoring.models import Models

# Each read is a round trip to the grader, and many small trees show more than a few large ones.
_MOST_HIDDEN_LEAVES = 10
_KEYS_OF_A_PROGRAM = ("arguments", "returns", "counts", "branching", "chance")
_CASE_KEYS = ("tree", "depth", "agents", "shared", "flat_scores")
# How many random trees are tried on a mistake, before it is taken to do no harm in their shape.
_TRIES = 400


class GameTrees(Domain[TreeSettings]):
    settings_class = TreeSettings

    def __init__(self, task: Task[TreeSettings], scripts: Mapping[str, str]) -> None:
        super().__init__(task, scripts)
        self._convention: TreeConvention = convention_named(task.settings.interface)(task)
        self._features = _features(self._convention)
        self._grower = _grower(self._convention, self._features)(task)

    def problems(self) -> Iterator[str]:
        return conflicts(self._convention)

    def judge(self) -> TreeJudge:
        return TreeJudge(self._convention)

    def public_cases(self, dice: Dice) -> list[Case]:
        """Each family's pattern, or random trees where there is none; and one more for each known
        mistake that those miss."""
        plantings = len(self._grower.plantings)
        cases = [
            self._grown(family, index, dice)
            for family in families_for(self._features)
            for index in range(1 if family.large or self._convention.complete_trees else plantings)
        ]
        for model in (model for model in self.mistakes() if model.usual):
            spare = self._random_cases(dice.split(model.name), 20 * _TRIES)
            cases += {*self._catching(model, chain(cases, spare))}.difference(cases)
        return cases

    def cases(self, dice: Dice) -> list[Case]:
        families, planted = families_for(self._features), len(self._grower.plantings)
        each, extra = divmod(max(self.settings.cases, len(families)), len(families))
        keeps_its_size = self._convention.complete_trees or self.settings.shared_states
        most_leaves = None if keeps_its_size else _MOST_HIDDEN_LEAVES
        return [
            self._grown(replace(family, most_leaves=most_leaves), planted + index, dice)
            for position, family in enumerate(families)
            for index in range(each + (position < extra))
        ]

    def _grown(self, family: Family, index: int, dice: Dice) -> Case:
        tree = self._grower.make(family, index, dice.split((family.name, index)))
        return self.case(tree, family.name)

    def _random_cases(self, dice: Dice, count: int) -> Iterator[Case]:
        families = families_for(self._features)
        return (self._grown(families[i % len(families)], i, dice) for i in range(count))

    def _catching(self, model: Model, cases: Iterable[Case]) -> Iterator[Case]:
        """The first on which it loses points, if there is one."""
        judge = self.judge()
        return islice((c for c in cases if judge.assess(c, model.run(c)).failed), 1)

    def own_case(self, written: Mapping[str, Any], family: str) -> Case:
        known = _CASE_KEYS if self._convention.in_rounds else ("tree", "depth", "shared")
        if "tree" not in written or written.keys() - {*known}:
            raise ValueError(f"give `tree`, and no key but {listing([f'`{k}`' for k in known])}")
        depth, agents = written.get("depth"), written.get("agents")
        if any(n is not None and (type(n) is not int or n < 1) for n in (depth, agents)):
            raise ValueError("`depth` and `agents` must be whole numbers from 1 up")
        if written.get("shared") and not self.settings.shared_states:
            raise ValueError("`shared` needs `shared_states = true`; set that, or remove it")
        tree = self._grower.own(checked_tree(written["tree"]), depth, agents or 0)
        if broken := next(broken_promises(tree, self.settings), None):
            raise ValueError(broken)
        return self.case(tree, family, flat_scores=bool(written.get("flat_scores")))

    def case(self, tree: Tree, family: str = "example", *, flat_scores: bool = False) -> Case:
        flat_scores = flat_scores or family == OWN_EVALUATION
        expected = self._expected(tree)._replace(flat_scores=flat_scores)
        return Case(family, self._convention.visible(expected), Numbers(tree.values), expected)

    def rules(self) -> Iterator[str]:
        return rules(self._convention)

    def right_program(self) -> str:
        settings, ties = self.settings, self.settings.pruning.ties
        # The last best move is the first from the right, or the last to tie where ties are kept.
        last, judged = (
            settings.tie_break == "last",
            bool({"pruning", "count"} & {*self.task.points}),
        )
        backwards = last and judged and ties == "prune"
        return program(
            "trees",
            **{key: getattr(settings, key) for key in _KEYS_OF_A_PROGRAM},
            names=asdict(settings.names),
            prunes_ties=backwards or not (last or ties == "keep"),
            takes_ties=last and not backwards,
            backwards=backwards,
        )

    def right_styles(self) -> Sequence[Model]:
        return self._models.right_styles()

    def mistakes(self) -> Sequence[Model]:
        return self._mistakes

    @cached_property
    def _mistakes(self) -> Sequence[Model]:
        models = self._models.mistakes()
        if not self._convention.complete_trees:
            return models
        sample = list(self._random_cases(Dice("sample"), _TRIES))
        return [replace(m, usual=m.usual and any(self._catching(m, sample))) for m in models]

    def together(self, first: Model, second: Model) -> Callable[[Case], Run] | None:
        return self._models.together(first, second)

    def size(self, case: Case) -> Any:
        return shrinking.complexity(case.expected.tree.root, case.expected.tree.depth)

    def simpler(self, case: Case) -> Iterator[Case]:
        return self._like(case, self._grower.simpler(case.expected.tree))

    def _like(self, case: Case, trees: Iterable[Tree]) -> Iterator[Case]:
        return (self.case(t, case.family, flat_scores=case.expected.flat_scores) for t in trees)

    def sharpened(self, case: Case, run: Run) -> Iterator[Case]:
        tree, largest = case.expected.tree, self.settings.largest_value
        trees = shrinking.against_the_answer(tree, self._convention.reads(tree, run.trace), largest)
        return self._like(case, trees)

    def probes(self, public_cases: Sequence[Case]) -> Sequence[Case]:
        """Of each family, the patterns planted for MAX and for MIN, and one random tree.

        Counting agents and rounds can go wrong with no choice to make. A kit cannot shrink a tree,
        so it is given each such line of play.
        """
        dice, plantings = self.public_dice(), self._grower.plantings
        if self._convention.complete_trees:
            return [*public_cases, *self.cases(dice)]
        planted = [index for index, each in enumerate(plantings) if each.plies_down < 2]
        probes = []
        for family in families_for(self._features):
            if not family.large:
                probes += [self._grown(family, index, dice) for index in planted]
                grown = self._grown(family, len(plantings), dice)
                # Wrong averages of small numbers often tie, and rounding would then pick the move.
                noisy = family.name in ("ties", "zeros") and grown.expected.tree.tolerance
                if "value" in self.task.points or not noisy:
                    probes.append(grown)
        return [*probes, *map(self.case, self._grower.lines_of_play())]

    @cached_property
    def _models(self) -> Models:
        # They are slow to import, and right code needs none once the public cases are cached.
        from grader.domains.trees.authoring.models import Models

        return Models(self._convention, self._features)

    def _expected(self, tree: Tree) -> Expected:
        policy = self.settings.pruning
        if not self._features & (Feature.PRUNING | Feature.COUNT):
            game = _game(tree)
            solve = expectiminimax if tree.tolerance else minimax
            value, move = solve(game, 0, tree.depth or inf)
            return Expected(tree, value, move, game.reads, frozenset())
        ties, shared = policy.ties, policy.root_window == "shared"
        (value, move), reads = _pruned(tree, prune_ties=ties != "keep")
        # Both root windows count: a fail-hard search can read more with a shared one, not less.
        weakest: set[int] = set()
        for narrows in {True, shared}:
            style = {"prune_ties": ties == "prune", "shared_root_window": narrows}
            weakest.update(_pruned(tree, fail_hard=True, **style)[1])
        expected = Expected(tree, value, move, reads, frozenset(weakest))
        if self._convention.sees_reads:
            return expected
        permitted = product({ties != "keep", ties == "prune"}, (False, True), {True, shared})
        counts = [
            tree.pruned(
                _pruned(tree, prune_ties=cuts, fail_hard=clamps, shared_root_window=narrows)[1],
                self.settings.counts,
            )
            for cuts, clamps, narrows in permitted
        ]
        return expected._replace(counts=range(min(counts), max(counts) + 1))


def _features(convention: TreeConvention) -> Feature:
    settings, points, policy = (
        convention.settings,
        convention.task.points,
        convention.settings.pruning,
    )
    prunes, rounds = "pruning" in points, convention.in_rounds
    dice, unseen_cuts = (
        settings.chance and not rounds,
        settings.shared_states or not convention.sees_reads,
    )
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
        Feature.LONG_GAMES: not (convention.complete_trees or rounds),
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


def _grower(convention: TreeConvention, features: Feature) -> type[growers.Grower]:
    applies = {
        Complete: convention.complete_trees,
        growers.Rounds: Feature.ROUNDS in features,
        growers.WithoutEstimates: not convention.names_moves and Feature.DEPTH not in features,
        growers.Deals: Feature.DEALS in features,
        growers.WithDice: Feature.CHANCE in features,
        growers.SharedStates: Feature.SHARED_STATES in features,
    }
    return next((grower for grower, it_does in applies.items() if it_does), growers.Grower)


def solve(tree: Tree, *, keep_ties: bool) -> Expected:
    """By the textbook's alpha-beta, for a lecture."""
    (value, move), reads = _pruned(tree, prune_ties=not keep_ties)
    return Expected(tree, value, move, reads, frozenset(reads))


def _game(tree: Tree) -> WeightedTreeGame:
    return WeightedTreeGame(tree.players, tree.moves, tree.values, tree.weights)


def _pruned(
    tree: Tree, *, prune_ties: bool, fail_hard: bool = False, shared_root_window: bool = True
) -> tuple[Answer, tuple[int, ...]]:
    game, depth = _game(tree), tree.depth or inf
    search = partial(alphabeta, prune_ties=prune_ties, fail_hard=fail_hard)
    view = UpToChance(game, 0, depth, search) if tree.tolerance else game
    return search(view, 0, depth, shared_root_window=shared_root_window), game.reads
