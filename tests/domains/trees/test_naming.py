"""Mistakes that act much like others get their own names, or none."""

import pytest

from tests.support import grade_source

NEGAMAX = """\
from math import inf
from game import MAX

def alphabeta_cutoff(game, state, depth):
    sign = 1 if game.to_move(state) == MAX else -1
    value, move = negamax(game, state, depth, -inf, inf, sign)
    return sign * value, move

def negamax(game, state, left, alpha, beta, sign):
    if left == 0 or game.is_terminal(state):
        return sign * game.evaluate(state), None
    best, choice = -inf, None
    for move in game.actions(state):
        value = -negamax(game, game.result(state, move), left - 1, -beta, -alpha, -sign)[0]
        if value > best:
            best, choice = value, move
        alpha = max(alpha, best)
        if alpha >= beta:
            break
    return best, choice
"""
NO_CUT = "alpha >= beta", "False"


def names(*edits):
    source = NEGAMAX
    for old, new in edits:
        assert old in source
        source = source.replace(old, new)
    task = grade_source(source, "game-search").tasks[-1]
    assert not task.passed
    return [name for name in (task.diagnosis, *task.other_diagnoses) if name]


def with_depth(depth):
    return "state, depth, -inf", f"state, {depth}, -inf"


@pytest.mark.parametrize("depth", [1, 2, 3, 4, 6, 10])
def test_a_depth_of_its_own(depth):
    assert names(with_depth(depth)) == ["depth-fixed"]


def test_a_depth_of_its_own_beside_another_mistake():
    assert names(with_depth(3), NO_CUT) == ["depth-fixed"]


def test_a_capped_depth_is_not_taken_for_one_that_falls_too_fast():
    assert names(with_depth("min(depth, 3)")) == []


@pytest.mark.parametrize("window", ["alpha, beta", "-beta, alpha", "beta, -alpha", "-alpha, beta"])
def test_a_window_that_is_not_turned_round(window):
    assert names(("-beta, -alpha", window)) == ["negamax-window-not-flipped"]


@pytest.mark.parametrize("window", ["-alpha, -beta", "beta, alpha"])
def test_a_window_that_closes_at_once_gets_no_other_name(window):
    assert names(("-beta, -alpha", window)) in ([], ["negamax-window-not-flipped"])


@pytest.mark.parametrize("edit", [NO_CUT, ("max(alpha, best)", "alpha")])
def test_a_negamax_that_prunes_nothing_for_another_reason(edit):
    assert names(edit) == ["never-prunes"]


def test_a_best_value_that_never_changes_is_not_blamed_on_the_window():
    assert names(("choice = -inf", "choice = inf")) == []
