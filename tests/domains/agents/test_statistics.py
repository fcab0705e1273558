"""The sequential test's error rates. The benchmark measures them with far more matches."""

from random import Random
from statistics import fmean

import pytest

from benchmarks.agents import PLAYERS, independent, simulated_match
from grader.domains.agents.match import credit_for
from grader.domains.agents.statistics import SequentialTest


@pytest.mark.parametrize("pair", PLAYERS, ids=lambda pair: pair.__name__)
def test_ten_points_from_the_threshold_the_verdict_is_right(pair):
    chance = Random(0)
    for margin in (0.1, -0.1):
        tests = [simulated_match(pair, t + margin, t, chance) for t in (0.5, 0.6, 0.85) * 50]
        assert sum(test.passes != (margin > 0) for test in tests) <= 3


@pytest.mark.parametrize("threshold", [0.2, 0.5, 0.7, 0.85, 0.9, 0.95, 1])
@pytest.mark.parametrize("share", [0, 1])
def test_a_lopsided_match_takes_at_most_forty_games(threshold, share):
    test = simulated_match(independent, share, threshold, Random(0))
    assert test.is_sure and test.games <= 40 and test.passes == bool(share)


@pytest.mark.parametrize("scores", [[0.5, 0.5], [1, 0]], ids=["all drawn", "the first side wins"])
@pytest.mark.parametrize(("threshold", "passes"), [(0.4, True), (0.5, True), (0.6, False)])
def test_a_match_with_no_variance_ends(scores, threshold, passes):
    test = simulated_match(lambda share, chance: scores, 0, threshold, Random(0))
    assert test.is_sure and test.games <= 80 and test.passes == passes


def test_one_lost_game_does_not_fail_an_agent_at_a_threshold_of_ninety():
    chance = Random(0)
    assert all(simulated_match(independent, 0.97, 0.9, chance).passes for _ in range(50))


@pytest.mark.parametrize("pair", PLAYERS, ids=lambda pair: pair.__name__)
def test_the_interval_mostly_holds_the_true_share(pair):
    chance = Random(0)
    tests = [simulated_match(pair, 0.75, 0.6, chance) for _ in range(100)]
    intervals = [test.interval(test.games) for test in tests]
    assert fmean(low <= 0.75 <= high for low, high in intervals) >= 0.85


def test_a_repeated_game_counts_once_in_the_interval():
    test = SequentialTest(0.5)
    for _ in range(10):
        test.add([1, 1])
    assert test.interval(2)[0] < 0.4 < 0.8 < test.interval(20)[0]


def test_credit_rises_with_the_share_and_stays_below_full_marks():
    credits = [credit_for(share / 100, 0.7) for share in range(70)]
    assert credits == sorted(set(credits)) and credits[0] == 0 and 0.85 < credits[-1] < 0.9
