"""The referee's opponents, against minimax on random trees."""

import random

import pytest

from reference.game import MAX, MIN, TreeGame
from reference.lookahead import look_ahead
from reference.mcts import mcts
from reference.minimax import minimax
from reference.players import greedy


def random_game(seed):
    """Three plies of three moves, in which a side may move twice."""
    chance = random.Random(seed)
    moves = [{name: 3 * node + 1 + at for at, name in enumerate("abc")} for node in range(13)]
    values = [chance.choice([-1, 0, 1]) for _ in range(40)]
    return TreeGame([chance.choice([MAX, MIN]) for _ in values], moves + [{}] * 27, values)


@pytest.mark.parametrize("seed", range(20))
def test_enough_search_finds_a_best_move(seed):
    game = random_game(seed)
    random.seed(seed)
    for move in (look_ahead(game, 0, "cab", 3), mcts(game, 0, "cab", 3000)):
        assert minimax(game, game.result(0, move))[0] == minimax(game, 0)[0]


def test_a_win_comes_before_any_estimate_and_before_a_later_win():
    moves = [{"later": 1, "now": 2}, {"then": 3}, {}, {}]
    game = TreeGame([MAX] * 4, moves, [0, float("inf"), 1, 5])
    assert greedy(game, 0, ["later", "now"]) == look_ahead(game, 0, ["later", "now"], 3) == "now"
