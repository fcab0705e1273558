from itertools import product
from math import inf

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.domains.trees.shape import Tree
from grader.domains.trees.worlds.notation import from_notation
from reference.alphabeta import alphabeta
from reference.game import TreeGame
from reference.minimax import minimax

values = st.integers(-3, 3) | st.floats(-1e9, 1e9)
subtrees = st.recursive(
    values, lambda below: st.lists(below, min_size=1, max_size=3), max_leaves=25
)
trees = st.lists(subtrees, min_size=1, max_size=3)
VARIANTS = [
    dict(zip(("fail_hard", "prune_ties", "shared_root_window"), flags, strict=True))
    for flags in product((False, True), repeat=3)
]


def game_of(nested):
    tree = Tree(from_notation(nested))
    return TreeGame(tree.players, tree.moves, tree.values)


def can_force(nested, target, depth, max_moves):
    """Whether MAX can secure `target`: a yes-or-no game, with no max or min in it."""
    if not isinstance(nested, list):
        return nested >= target
    if depth == 0:
        return target <= 0  # A plain list's estimate is 0.
    outcomes = [can_force(child, target, depth - 1, not max_moves) for child in nested]
    return any(outcomes) if max_moves else all(outcomes)


def numbers_in(nested):
    return [n for child in nested for n in numbers_in(child)] if type(nested) is list else [nested]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(trees, st.sampled_from([1, 2, 3, inf]))
def test_every_solver_agrees_with_brute_force(nested, depth):
    candidates = sorted([0, *numbers_in(nested)], reverse=True)
    value = next(target for target in candidates if can_force(nested, target, depth, True))
    first_best = [can_force(child, value, depth - 1, False) for child in nested].index(True)
    expected = value, game_of(nested).actions(0)[first_best]

    assert minimax(game_of(nested), 0, depth) == expected
    for variant in VARIANTS:
        assert alphabeta(game_of(nested), 0, depth, **variant) == expected


@pytest.mark.parametrize("fail_hard", [False, True])
def test_the_textbook_tree(fail_hard):
    nested = [[3, 12, 8], [2, 4, 6], [14, 5, 2]]
    tree, game = Tree(from_notation(nested)), game_of(nested)

    assert [minimax(game_of(nested), child)[0] for child in (1, 2, 3)] == [3, 2, 2]
    assert alphabeta(game, 0, fail_hard=fail_hard) == (3, "A-B")
    assert sorted(tree.values[leaf] for leaf in tree.leaves - set(game.reads)) == [4, 6]
    assert (tree.pruned(game.reads), tree.size) == (2, 13)


@pytest.mark.parametrize(("prune_ties", "leaves_read"), [(True, 2), (False, 3)])
def test_the_tie_rule_decides_whether_equality_cuts(prune_ties, leaves_read):
    game = game_of([[3], [3, 9]])
    alphabeta(game, 0, prune_ties=prune_ties)
    assert len(game.reads) == leaves_read
