"""The solvers for luck and shared states, against brute force that shares no code with them."""

from fractions import Fraction
from itertools import product
from math import inf, prod

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.domains.trees.shape import Tree
from grader.domains.trees.worlds.notation import from_notation
from reference.alphabeta import alphabeta
from reference.chance import UpToChance, WeightedTreeGame, best_move_over_deals, expectiminimax
from reference.game import TreeGame
from reference.transpositions import alphabeta_with_table

quick = settings(derandomize=True, max_examples=120, deadline=None, database=None)
payoffs = st.integers(-9, 9)


@st.composite
def rolls(draw, outcomes):
    children = draw(st.lists(outcomes, min_size=1, max_size=3))
    shares = [draw(st.integers(1, 4)) for _ in children]
    return {"chance": [Fraction(share, sum(shares)) for share in shares], "children": children}


def choices(below):
    return st.lists(below, min_size=1, max_size=2)


lucky_trees = choices(st.recursive(payoffs, lambda t: choices(t) | rolls(t), max_leaves=5))


def game_of(tree):
    return WeightedTreeGame(tree.players, tree.moves, tree.values, tree.weights)


def plans(tree, player):
    """Every way for a player to fix a move at each of their nodes beforehand."""
    own = [n for n, below in enumerate(tree.children) if below and tree.players[n] == player]
    return [dict(zip(own, c, strict=True)) for c in product(*(tree.children[n] for n in own))]


def payoff(tree, plan):
    """Exactly, as a sum over the games that can be played."""

    def likelihood(node):
        steps = []
        while node:
            parent, weight = tree.parents[node], tree.weights[node]
            steps.append(plan[parent] == node if weight is None else weight)
            node = parent
        return prod(steps)

    return sum(likelihood(leaf) * tree.values[leaf] for leaf in tree.leaves)


def by_plans(tree, first_move=None):
    return max(
        min(payoff(tree, mine | theirs) for theirs in plans(tree, "MIN"))
        for mine in plans(tree, "MAX")
        if first_move is None or mine[0] == tree.moves[0][first_move]
    )


@quick
@given(lucky_trees)
def test_expectiminimax_is_the_best_plan_against_the_best_plan(written):
    tree = Tree(from_notation(written))
    value, move = expectiminimax(game_of(tree), 0)
    assert value == pytest.approx(by_plans(tree), abs=1e-9)
    assert by_plans(tree, move) == by_plans(tree)


@quick
@given(lucky_trees, st.sampled_from([1, 2, 3, inf]))
def test_alphabeta_between_the_dice_finds_the_same_value(written, depth):
    tree = Tree(from_notation(written))
    value, _ = alphabeta(UpToChance(game_of(tree), 0, depth, alphabeta), 0, depth)
    assert value == pytest.approx(expectiminimax(game_of(tree), 0, depth)[0], abs=1e-9)


class ListGame:
    """A state is (nested tuple, whether MAX moves), so equal subtrees are one state."""

    def to_move(self, state):
        return "MAX" if state[1] else "MIN"

    def actions(self, state):
        return range(len(state[0]))

    def result(self, state, move):
        return state[0][move], not state[1]

    def is_terminal(self, state):
        return isinstance(state[0], int)

    def utility(self, state):
        return state[0]


pairs = st.tuples(payoffs, payoffs)


@quick
@given(st.lists(st.tuples(st.integers(1, 4), st.tuples(pairs, pairs, pairs)), min_size=1))
def test_the_best_move_over_deals_has_the_best_weighted_worst_case(deals):
    total = sum(share for share, _ in deals)
    worth = [sum(Fraction(s, total) * min(deal[m]) for s, deal in deals) for m in range(3)]
    value, move = best_move_over_deals(ListGame(), [(s / total, (d, True)) for s, d in deals])
    assert value == pytest.approx(max(worth), abs=1e-9)
    assert worth[move] == max(worth)


@st.composite
def graphs(draw):
    """Each level chooses among the few states of the next, so most have several routes."""
    level = draw(st.lists(payoffs, min_size=4, max_size=4))
    for _ in range(draw(st.integers(2, 6))):
        moves = st.lists(st.sampled_from(level), min_size=2, max_size=3).map(tuple)
        level = draw(st.lists(moves, min_size=3, max_size=3))
    return level[0]


def unfolded_value(node, choose=max, other=min):
    if isinstance(node, int):
        return node
    return choose(unfolded_value(child, other, choose) for child in node)


@quick
@given(graphs())
def test_a_table_of_bounds_changes_no_answer(root):
    value, move = alphabeta_with_table(ListGame(), (root, True))
    assert value == unfolded_value(root) == unfolded_value(root[move], min, max)


def test_the_table_spares_a_second_search():
    class Counting(TreeGame):
        expanded = 0

        def actions(self, state):
            self.expanded += 1
            return super().actions(state)

    game = Counting(["MAX", "MIN", "MAX"], [{"a": 1, "b": 1}, {"c": 2}, {}], [0, 0, 7])
    assert alphabeta_with_table(game, 0) == (7, "a")
    assert game.expanded == 2
