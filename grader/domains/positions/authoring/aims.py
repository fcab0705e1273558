"""Cases that aim at one criterion. Each is kept only if right searches can meet it there, and a
search that lacks the technique cannot."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from math import inf
from typing import Any

from grader.core.dice import Dice
from grader.domains.positions.authoring.cases import CaseMaker
from grader.domains.positions.authoring.models import ModelGame
from grader.domains.positions.authoring.shapes import Trait
from grader.domains.positions.convention import position_tree
from grader.domains.positions.endings import MAX_CUTS, MIN_CUTS, ROOT_CUTS, cuts_of
from grader.domains.positions.judge import BOTH_PLAYERS
from grader.domains.positions.routes import last_choices, shows_a_cache
from grader.domains.positions.tree import ELSEWHERE, Aim, Shape
from grader.domains.trees.search import TreeCase
from reference.alphabeta import alphabeta
from reference.game import State
from reference.mistakes.engine import Node, Rules, Style, search
from reference.mistakes.trees_rules import NeverNarrows
from reference.ordering import BestFirst

# At most so many draws are made for each case that is wanted.
_DRAWS_PER_CASE = 40
_SHUFFLES = 3
# Ordering must be able to save this share of the reads.
_LEAST_SAVING = 0.3
_FEWEST_READS = 30
# For each search and order of moves, so many positions show a kind of cut.
_BOARDS_PER_ORDER, _FEWEST_BOARDS = 14, 5


class _Reordered:
    def __init__(self, game: ModelGame, order: Callable[[Sequence[Any]], Sequence[Any]]) -> None:
        self._game, self._order = game, order

    def actions(self, state: State) -> Sequence[Any]:
        return self._order(self._game.actions(state))

    def __getattr__(self, name: str) -> Any:
        return getattr(self._game, name)


def _orders(dice: Dice) -> list[Callable[[Sequence[Any]], Sequence[Any]]]:
    """As given, backwards, and shuffled."""
    return [list, lambda moves: moves[::-1], *(dice.shuffled for _ in range(_SHUFFLES))]


def _trace(case: TreeCase, view: Callable[[ModelGame], Any], prune_ties: bool = True) -> list[int]:
    game = ModelGame(case)
    alphabeta(view(game), 0, case.expected.tree.depth or inf, prune_ties=prune_ties)
    return game.trace


def _drawn(
    maker: CaseMaker, unfit: Trait, needs: Trait, dice: Dice, count: int
) -> Iterator[tuple[Shape, Dice]]:
    """Large trees, those in which no game ends first."""
    found = [
        each
        for each in maker.allowed(maker.catalogue.large)
        if needs in each.traits and not each.traits & (unfit | Trait.FORCED_ROOT)
    ]
    plain = [each for each in found if Trait.FINISHED not in each.traits]
    shapes = dice.shuffled([each.shape for each in (plain if len(plain) >= count // 2 else found)])
    for index in range(_DRAWS_PER_CASE * count if shapes else 0):
        yield shapes[index % len(shapes)], dice.split(index)


def ordering_cases(maker: CaseMaker, dice: Dice, count: int) -> Iterator[TreeCase]:
    for shape, own in _drawn(maker, Trait.RECURRING, Trait.NONE, dice, count):
        estimates = maker.scale.telling(shape, own)
        case = maker.case("", shape, estimates)

        tree = position_tree(case.expected.tree)
        orders = _orders(own)
        given, backwards, *shuffled = (
            last_choices(tree, _trace(case, partial(_Reordered, order=order))) for order in orders
        )
        unordered = min(given, backwards, sum(shuffled) // _SHUFFLES)
        reads = _trace(case, BestFirst, prune_ties=False)
        if 0 < (ordered := last_choices(tree, reads)) <= (1 - _LEAST_SAVING) * unordered:
            aim = Aim("ordering", unordered, ordered, sorted(tree.leaf_reads(reads)))
            yield maker.case("move ordering", shape, estimates, aim)


class _WeakestCache(Rules):
    """It keeps only inner positions, and uses one only if it is met in the very same window."""

    def __init__(self, style: Style) -> None:
        super().__init__(style)
        self._table: dict[object, Node] = {}

    def stops(self, game: Any, node: Node) -> bool:
        key = node.state, node.alpha, node.beta
        return super().stops(game, node) or self._table.setdefault(key, node) is not node

    def leaf_value(self, game: Any, node: Node) -> float:
        if kept := self._table.get((node.state, node.alpha, node.beta)):
            return kept.best
        return super().leaf_value(game, node)


def cache_cases(maker: CaseMaker, dice: Dice, count: int) -> Iterator[TreeCase]:
    """They take turns to suit a search from the left, from the right, and with sorted moves."""
    styles = [(Style(), False), (Style(right_to_left=True), False), (Style(), True)]
    made = 0
    for shape, own in _drawn(maker, Trait.NONE, Trait.INNER_TRANSPOSED, dice, 3 * count):
        draw = maker.scale.fine(own)
        case = maker.case("a cache", shape, [draw() for _ in range(shape.size)], Aim("cache"))
        style, sorts = styles[made % len(styles)]
        game = ModelGame(case)
        search(
            BestFirst(game) if sorts else game,
            0,
            shape.depth or 0,
            _WeakestCache(style),
            lambda node: True,
        )
        if shows_a_cache(position_tree(case.expected.tree), game.trace):
            made += 1
            yield case


def deepening_cases(maker: CaseMaker, dice: Dice, count: int) -> Iterator[TreeCase]:
    """Even minimax finishes the least depth in half of the time, and alpha-beta runs out of time
    before it has finished the tree."""
    for shape, own in _drawn(maker, Trait.RECURRING, Trait.NONE, dice, count):
        draw = maker.scale.fine(own)
        estimates = [draw() for _ in range(shape.size + ELSEWHERE)]
        case = maker.case("", shape, estimates)
        tree, game = position_tree(case.expected.tree), ModelGame(case)
        values = [alphabeta(game, 0, depth)[0] for depth in range(1, tree.plies[-1] + 1)]
        if not all(tree.utilities.least < value < tree.utilities.most for value in values):
            continue  # A search may rightly stop once the game is decided.
        # What minimax reads up to each depth, if it also sorts every node's moves.
        costs = [0]
        for depth in range(1, tree.plies[-1]):
            above = [node for node in range(1, tree.size) if tree.plies[node] <= depth]
            costs.append(
                costs[-1]
                + len(above)
                + sum(tree.plies[n] == depth or n in tree.public for n in above)
            )
        depths = [
            d
            for d in range(2, len(costs))
            if max(costs[d] * 3 // 2, _FEWEST_READS) < len(game.trace)
        ]
        if depths:
            least = own.pick(depths[-2:])
            reads = own.between(
                max(costs[least] * 3 // 2, _FEWEST_READS), min(len(game.trace), 4 * costs[least])
            )
            aim = Aim("deepening", reads=reads, least_depth=least)
            yield maker.case(f"{tree.root.player} to move", shape, estimates, aim)


def kinds_of_cut(maker: CaseMaker) -> Sequence[str]:
    is_shared = maker.settings.pruning.root_window == "shared"
    return (MAX_CUTS, MIN_CUTS, ROOT_CUTS) if is_shared else (MAX_CUTS, MIN_CUTS)


def cut_cases(maker: CaseMaker, kind: str, dice: Dice) -> list[TreeCase]:
    """Positions on which each permitted search is all but sure to make this kind of cut somewhere,
    whatever its order of moves. Empty if the game has too few.

    The textbook's must make one that is not at a win. For a side's cuts it must do so with no bound
    from the root, so that each family tests one thing."""
    policy, aim = maker.settings.pruning, Aim("pruning", cut=kind)
    searches = [((Rules if kind == ROOT_CUTS else NeverNarrows)(Style()), frozenset[str]())]
    if policy.ties != "prune":
        root = Rules if policy.root_window == "shared" else NeverNarrows
        searches.append((root(Style(fail_hard=True, keeps_ties=True)), BOTH_PLAYERS))
    shapes = sorted((each.shape for each in maker.found), key=lambda shape: shape.size)
    cases = [maker.case(kind, shape, [0] * shape.size, aim) for shape in shapes if shape.size > 4]
    orders = _orders(dice)
    chosen: list[TreeCase] = []
    for rules, at_wins in searches:

        def cuts(case: TreeCase, order: Any, rules: Rules = rules, at_wins: Any = at_wins) -> bool:
            game = ModelGame(case)
            search(_Reordered(game, order), 0, inf, rules, lambda node: node.ply == 0)
            return bool(cuts_of(kind, game.tree, set(game.trace), at_wins))

        shown = {case: [cuts(case, order) for order in orders] for case in cases}
        ranked = sorted(cases, key=lambda case: -sum(shown[case]))
        for order in range(len(orders)):
            best = [case for case in ranked if shown[case][order]][:_BOARDS_PER_ORDER]
            if len(best) < _FEWEST_BOARDS:
                return []
            chosen += best
    return list(dict.fromkeys(chosen))
