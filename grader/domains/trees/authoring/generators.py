"""A generator for each form that a task's trees can take: plain turns, shared states, dice, deals,
rounds of several agents, level trees and complete ones. Each keeps its form as a tree shrinks."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, pairwise, product
from math import ceil, log
from typing import Any

from grader.core.dice import Dice
from grader.domains.trees.authoring import families, shrinking
from grader.domains.trees.authoring.families import Family, Values
from grader.domains.trees.conventions.base import TreeConvention
from grader.domains.trees.shape import Tree, to_notation
from grader.domains.trees.worlds.notation import (
    CHANCE,
    MAX,
    MIN,
    Node,
    even_odds,
    from_notation,
    opponent,
)
from reference.mistakes.features import Feature

_FEWEST_AGENTS, _MOST_AGENTS = 2, 4
# A right search that looks at each child twice doubles its work with every ply.
_MOST_PLIES_IN_ROUNDS = 8
_USUAL_COMPLETE_LEAVES = 81

# A root, a depth limit and a number of agents.
_Candidate = tuple[Node, int | None, int]


class TreeGenerator:
    """MAX and MIN choose, and no state can be reached in two ways."""

    shared = False

    def __init__(self, convention: TreeConvention) -> None:
        self._settings, self._largest = convention.settings, convention.settings.largest_value
        self.placements = families.placements("value" in convention.task.points)

    def make(self, family: Family, index: int, dice: Dice) -> Tree:
        """The family's `index`th tree."""
        value = family.values(dice, self._largest)
        root = self._root(family, index, dice, value)
        if self._has_pattern(family, index):
            root = self._with_alternatives(root, index)
        return self._with_depth_limit(root, family, dice, value)

    def simpler(self, tree: Tree) -> Iterator[Tree]:
        """Each result is strictly less complex than `tree`, so shrinking ends."""
        limit = shrinking.complexity(tree.root, tree.depth)
        seen = set()
        for candidate in self._candidates(tree):
            root, depth, agents = candidate
            if candidate not in seen and shrinking.complexity(root, depth) < limit:
                seen.add(candidate)
                smaller = Tree(root, depth, shared=self.shared, agents=agents)
                if not (self._settings.whole_numbers and any(v % 1 for v in smaller.values)):
                    yield smaller

    def own(self, written: Any, depth: int | None, agents: int) -> Tree:
        """An instructor's tree, in this form. Raises `ValueError` if it cannot take it."""
        root = from_notation(written)
        if self._settings.depth_limited:
            depth = depth or root.height() or 1
        return Tree(root, depth, shared=self.shared)

    def lines_of_play(self) -> Iterator[Tree]:
        """Trees in which nobody has a choice."""
        return iter(())

    def _with_alternatives(self, root: Node, index: int) -> Node:
        whole = self._settings.whole_numbers
        return families.with_alternatives(root, self.placements[index].alternatives, whole=whole)

    def _candidates(self, tree: Tree) -> Iterator[_Candidate]:
        return ((root, depth, 0) for root, depth in shrinking.candidates(tree.root, tree.depth))

    def _has_pattern(self, family: Family, index: int) -> bool:
        return family.pattern is not None and index < len(self.placements)

    def _root(self, family: Family, index: int, dice: Dice, value: Values) -> Node:
        if self._has_pattern(family, index):
            plies_down = self.placements[index].plies_down
            return families.from_pattern(family, plies_down, dice, self._largest, value)
        return families.random_tree(family, index, dice, value)

    def _with_depth_limit(self, root: Node, family: Family, dice: Dice, value: Values) -> Tree:
        if not self._settings.depth_limited:
            return Tree(root)
        height = root.height()
        if family.name == "limit past the end" or not height:
            return Tree(root, height + dice.between(1, 2))
        return Tree(families.continue_below(root, height, dice, value), height)


def _as_written(root: Node) -> Node:
    """The tree as a snippet's notation gives it back, where no finished game is a chance node."""
    return from_notation(to_notation(root))


class WithoutEstimates(TreeGenerator):
    """For nested lists, and for node objects with no depth limit. Only their leaves have values."""

    def own(self, written: Any, depth: int | None, agents: int) -> Tree:
        return Tree(shrinking.without_estimates(from_notation(written)), depth)

    def _root(self, family: Family, index: int, dice: Dice, value: Values) -> Node:
        return shrinking.without_estimates(super()._root(family, index, dice, value))


class SharedStates(TreeGenerator):
    shared = True

    def make(self, family: Family, index: int, dice: Dice) -> Tree:
        tree = super().make(family, index, dice)
        earlier: dict[tuple[int, str], dict[Node, Node]] = {}
        merge_chance = 0 if self._has_pattern(family, index) else 0.35

        def share(node: Node, ply: int) -> Node:
            if not node.children or ply == tree.depth:
                return node
            peers = earlier.setdefault((ply, node.player), {})
            # The copies in a pattern differ in their estimates and in what lies past the limit.
            searched = shrinking.cut(node, tree.depth - ply) if tree.depth else node
            alike = shrinking.without_estimates(searched)
            if alike not in peers:
                if peers and dice.chance(merge_chance):
                    return dice.pick(list(peers.values()))
                children = tuple(share(child, ply + 1) for child in node.children)
                peers[alike] = node._replace(children=children)
            return peers[alike]

        return Tree(_as_written(share(tree.root, 0)), tree.depth, shared=True)

    def _candidates(self, tree: Tree) -> Iterator[_Candidate]:
        usual = shrinking.candidates(tree.root, tree.depth)
        for root, depth in chain(self._in_every_copy(tree), usual):
            yield _as_written(root), depth, 0

    def _in_every_copy(self, tree: Tree) -> Iterator[shrinking.Candidate]:
        """Shrinks all copies of a state alike, as changing one copy would split the state."""

        def swapped(node: Node, old: Node, new: Node) -> Node:
            if node == old:
                return new
            return node._replace(children=tuple(swapped(c, old, new) for c in node.children))

        for state in tree.shared_states():
            for smaller in shrinking.smaller_subtrees(tree.nodes[state]):
                yield swapped(tree.root, tree.nodes[state], smaller), tree.depth


def _odds(count: int, dice: Dice) -> tuple[float, ...]:
    cuts = sorted(dice.shuffled(range(1, 20))[: count - 1])
    return tuple((after - before) / 20 for before, after in pairwise([0, *cuts, 20]))


class WithDice(TreeGenerator):
    """Chance nodes can come between any two turns."""

    def _root(self, family: Family, index: int, dice: Dice, value: Values) -> Node:
        if self._has_pattern(family, index) or (family.repeat_turn and index == 0):
            return super()._root(family, index, dice, value)
        before_every_turn = dice.chance(0.5)

        def rolled(node: Node, turn: str, ply: int, must_roll: bool) -> Node:
            if before_every_turn:
                wanted = ply % 2 == 1
            else:
                wanted = ply > 0 and (must_roll or dice.chance(0.4))
            rolls = wanted and bool(node.children)
            children: tuple[Node, ...] = ()
            for position, child in enumerate(node.children):
                following = turn if rolls or child.player == node.player else opponent(turn)
                children += (rolled(child, following, ply + 1, must_roll=ply == position == 0),)
            if not rolls:
                return Node(turn, node.value, children)
            odds = even_odds(len(children)) if dice.chance(0.2) else _odds(len(children), dice)
            return Node(CHANCE, node.value, children, odds)

        root = families.random_tree(family, index, dice, value, least_height=2)
        return rolled(root, root.player, 0, must_roll=False)

    def _candidates(self, tree: Tree) -> Iterator[_Candidate]:
        for root, depth in shrinking.candidates(tree.root, tree.depth):
            yield _as_written(root), depth, 0


class Deals(TreeGenerator):
    """Each of the root's moves leads to a chance node with an outcome for every deal. That is
    expectiminimax, so the same judge serves; the convention hands the tree over deal by deal."""

    def _root(self, family: Family, index: int, dice: Dice, value: Values) -> Node:
        has_pattern = self._has_pattern(family, index)
        if has_pattern and family.needs is Feature.DEALS:
            return families.from_pattern(family, 0, dice, self._largest, value)
        count = dice.between(2, 3) if has_pattern else dice.between(1, 4)
        one_deal = super()._root
        deals = [one_deal(family, index, dice, value).children for _ in range(count)]
        odds = _odds(count, dice)
        rolls = (Node(CHANCE, value(), outcomes, odds) for outcomes in zip(*deals, strict=False))
        return Node(MAX, 0, tuple(rolls))

    def own(self, written: Any, depth: int | None, agents: int) -> Tree:
        tree = super().own(written, depth, agents)
        odds = {roll.odds for roll in tree.root.children}
        if len(odds) != 1 or odds == {()} or tree.players.count(CHANCE) != len(tree.moves[0]):
            raise ValueError(
                "each of the root's moves must lead to a chance node with the same probabilities, "
                "and no luck may follow"
            )
        return tree

    def _candidates(self, tree: Tree) -> Iterator[_Candidate]:
        rolls, root = tree.root.children, tree.root
        deals = range(len(rolls[0].odds)) if len(rolls[0].odds) > 1 else ()
        fewer = [tuple(shrinking.without_child(roll, deal) for roll in rolls) for deal in deals]
        even = tuple(roll._replace(odds=even_odds(len(roll.odds))) for roll in rolls)
        for new in (*fewer, even):
            yield root._replace(children=new), None, 0
        for smaller, _ in shrinking.candidates(root, None):
            odds = {roll.odds for roll in smaller.children}
            if len(odds) == 1 and odds != {()}:
                yield _as_written(smaller), None, 0


def _layered(node: Node, agents: int, ply: int = 0, *, at_random: bool) -> Node:
    """The same tree, with each node's player set by its ply. All but MAX may move `at_random`."""
    children = tuple(_layered(c, agents, ply + 1, at_random=at_random) for c in node.children)
    if ply % agents and children and at_random:
        return Node(CHANCE, node.value, children, even_odds(len(children)))
    return Node(MIN if ply % agents else MAX, node.value, children)


class Rounds(TreeGenerator):
    """Agent 0 is MAX, and each of the others has a layer of MIN nodes, or of even chance."""

    def make(self, family: Family, index: int, dice: Dice) -> Tree:
        if family.name == "deep":
            family = replace(family, pattern=[[[[[[2, 1]]]]], 0])
        value = family.values(dice, self._largest)
        root = self._root(family, index, dice, value)
        wanted = _FEWEST_AGENTS + (index + len(family.name)) % (_MOST_AGENTS - _FEWEST_AGENTS + 1)
        rounds = ceil(root.height() / 2)
        agents = max(_FEWEST_AGENTS, min(wanted, _MOST_PLIES_IN_ROUNDS // rounds))
        root = self._in_rounds(root, agents, family, index, dice, value)
        if self._has_pattern(family, index):
            root = self._with_alternatives(root, index)
        depth = ceil(root.height() / agents) * agents
        if family.name == "limit past the end":
            return Tree(root, depth + agents, agents=agents)
        # The first tree goes on for over a round, to tell a round too many from no limit at all.
        for beyond in range(agents + 1 if index == 0 else 1):
            root = families.continue_below(root, depth + beyond, dice, value)
        return Tree(self._layered(root, agents), depth, agents=agents)

    def own(self, written: Any, depth: int | None, agents: int) -> Tree:
        agents = agents or _FEWEST_AGENTS
        root = self._layered(from_notation(written), agents)
        depth = depth or ceil(root.height() / agents) * agents
        if not _FEWEST_AGENTS <= agents <= _MOST_AGENTS or depth % agents:
            raise ValueError(
                f"`agents` must be from {_FEWEST_AGENTS} to {_MOST_AGENTS}, and `depth`, which "
                "counts single moves, a multiple of it"
            )
        return Tree(root, depth, agents=agents)

    def lines_of_play(self) -> Iterator[Tree]:
        for agents, rounds in product(range(_FEWEST_AGENTS, _MOST_AGENTS + 1), (1, 2, 3)):
            line = Node(MAX, 1)
            for plies in range(1, min(agents * rounds, _MOST_PLIES_IN_ROUNDS) + 1):
                line = Node(MAX, 0, (line,))
                if plies in (agents, agents + 1, 2 * agents):
                    yield Tree(self._layered(line, agents), agents * rounds, agents=agents)

    def _layered(self, node: Node, agents: int) -> Node:
        return _layered(node, agents, at_random=self._settings.chance)

    def _in_rounds(
        self, root: Node, agents: int, family: Family, index: int, dice: Dice, value: Values
    ) -> Node:
        """A tree for two players, with each of the opponent's choices spread over the others."""
        height, has_pattern = root.height(), self._has_pattern(family, index)

        def replies(options: tuple[Node, ...], layers: int) -> Node:
            if layers == 1:
                return Node(MIN, value(), options)
            if has_pattern:  # One agent has the whole choice, so that averages stay as written.
                cuts = list(range(1, len(options))) if dice.chance(1 / layers) else []
            else:
                cuts = [cut for cut in range(1, len(options)) if dice.chance(0.5)]
            groups = [options[start:end] for start, end in pairwise([0, *cuts, len(options)])]
            return Node(MIN, value(), tuple(reply(group, layers - 1) for group in groups))

        def reply(options: tuple[Node, ...], layers: int) -> Node:
            over = len(options) == 1 and not options[0].children and family.early_end
            return options[0] if over and dice.chance(0.5) else replies(options, layers)

        def spread(node: Node, ply: int) -> Node:
            children = tuple(spread(child, ply + 1) for child in node.children)
            if ply % 2 and (children or ply == height):
                return replies(children or (node,), agents - 1)
            return node._replace(children=children)

        return self._layered(spread(root, 0), agents)

    def _candidates(self, tree: Tree) -> Iterator[_Candidate]:
        root, depth, agents = tree.root, tree.depth or 0, tree.agents
        if agents > _FEWEST_AGENTS:
            merged = self._layered(_without_agent_2(root, agents, 0), agents - 1)
            yield merged, depth // agents * (agents - 1), agents - 1
        shallower: list[shrinking.Candidate] = []
        if fewer := depth - agents:
            later = [n for n, ply in zip(tree.nodes, tree.plies, strict=True) if ply == agents]
            exact = shrinking.with_exact_estimates(root, fewer, depth)
            roots = [*later, shrinking.cut(root, fewer), exact, root]
            shallower = [(node, fewer) for node in roots if node.children]
        for smaller, limit in (*shallower, *shrinking.candidates(root, depth)):
            if limit and limit % agents == 0:
                yield self._layered(smaller, agents), limit, agents


def _without_agent_2(node: Node, agents: int, ply: int) -> Node:
    """Agent 1 makes both agents' choices."""
    children = tuple(_without_agent_2(child, agents, ply + 1) for child in node.children)
    if ply % agents == 1:
        children = tuple(option for child in children for option in child.children or (child,))
    return node._replace(children=children)


class Levelled(TreeGenerator):
    """For a fixed depth, a random opponent, or games that all last as long. Patterns do not fit
    such trees, so every tree is random, with its family's values."""

    def make(self, family: Family, index: int, dice: Dice) -> Tree:
        settings, shape = self._settings, self._shape(family, dice)
        value = family.values(dice, self._largest)
        if family.exact:
            value = partial(dice.pick, family.pattern)
        root = families.random_tree(shape, index, dice, value)
        if not settings.depth_limited:
            return Tree(self._with_players(shrinking.without_estimates(root)))
        depth = settings.depth or root.height()
        return Tree(self._with_players(families.continue_below(root, depth, dice, value)), depth)

    def _shape(self, family: Family, dice: Dice) -> Family:
        settings = self._settings
        height = settings.depth or max(dice.between(*family.heights), 1 + settings.chance)
        widest = max(2, int(_USUAL_COMPLETE_LEAVES ** (1 / height)))
        widths = min(family.widths[0], widest), min(family.widths[1], widest)
        early_end = family.early_end if settings.early_endings else 0
        return replace(family, heights=(height, height), widths=widths, early_end=early_end)

    def _with_players(self, root: Node) -> Node:
        return _layered(root, 2, at_random=True) if self._settings.chance else root

    def _fits(self, tree: Tree) -> bool:
        settings = self._settings
        is_level = settings.early_endings or not tree.ends_early
        return is_level and settings.depth in (None, tree.depth)

    def simpler(self, tree: Tree) -> Iterator[Tree]:
        return filter(self._fits, super().simpler(tree))

    def _candidates(self, tree: Tree) -> Iterator[_Candidate]:
        for root, depth, _ in super()._candidates(tree):
            yield self._with_players(root), depth, 0

    def own(self, written: Any, depth: int | None, agents: int) -> Tree:
        tree = super().own(written, depth or self._settings.depth, agents)
        if not self._fits(tree):
            raise ValueError("the tree must keep to the task's `depth` and `early_endings`")
        return Tree(self._with_players(tree.root), tree.depth)


class Complete(Levelled):
    """Every node but a leaf has as many children."""

    def _shape(self, family: Family, dice: Dice) -> Family:
        width = self._settings.branching
        tallest = max(2, int(log(_USUAL_COMPLETE_LEAVES + 1, width)))
        height = self._settings.height or min(dice.between(*family.heights), tallest)
        return replace(family, heights=(height, height), widths=(width, width), early_end=0)

    def own(self, written: Any, depth: int | None, agents: int) -> Tree:
        """A flat list of the leaves is accepted too."""
        width, root = self._settings.branching, from_notation(written)
        if root.height() == 1 and not root.odds:
            level = [leaf.value for leaf in root.children]
            while len(level) > width:
                level = [level[at : at + width] for at in range(0, len(level), width)]  # type: ignore[misc]
            root = from_notation(level, root.player)
        if not self._fits(tree := Tree(self._with_players(root), depth)):
            tall = f", and its height {self._settings.height}" if self._settings.height else ""
            raise ValueError(f"the tree must be complete, with `branching` {width}{tall}")
        return tree

    def _fits(self, tree: Tree) -> bool:
        widths = {len(children) for children in tree.children if children}
        is_complete = widths == {self._settings.branching} and not tree.ends_early
        return is_complete and self._settings.height in (None, tree.plies[-1])

    def _candidates(self, tree: Tree) -> Iterator[_Candidate]:
        height = tree.plies[-1]
        exact = shrinking.with_exact_estimates(tree.root, height - 1, height)
        yield shrinking.cut(exact, height - 1), None, 0
        yield from super()._candidates(tree)


def generator_for(convention: TreeConvention) -> TreeGenerator:
    settings = convention.settings
    if convention.complete_trees:
        return Complete(convention)
    if not convention.has_patterns:
        return Levelled(convention)
    if convention.in_rounds:
        return Rounds(convention)
    if not convention.names_moves and not settings.depth_limited:
        return WithoutEstimates(convention)
    if settings.deals:
        return Deals(convention)
    if settings.chance:
        return WithDice(convention)
    return SharedStates(convention) if settings.shared_states else TreeGenerator(convention)
