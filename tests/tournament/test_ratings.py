"""Schedules, ratings and ranks, on simulated games."""

from collections import Counter
from math import log2
from random import Random

import pytest

from benchmarks.agents import coverage, kendalls_tau, simulated_tournament
from grader.core.dice import Dice
from grader.tournament.bonus import bonuses
from grader.tournament.games import PlayedGame
from grader.tournament.ratings import Fit, Rating
from grader.tournament.results import Results
from grader.tournament.schedule import Meeting, Schedule


def schedule_of(count, games=None):
    return Schedule([f"s{n:04}" for n in range(count)], games, Dice(""))


@pytest.mark.parametrize(("count", "games"), [(2, None), (7, None), (32, None), (33, None), (9, 6)])
def test_everyone_plays_about_as_many_games_and_no_meeting_twice(count, games):
    schedule = schedule_of(count, games)
    meetings = [each for round in schedule.rounds(Counter) for each in round]
    played = Counter(agent for each in meetings for agent in each[:2])
    assert len(set(meetings)) == len(meetings) == schedule.meetings and len(played) == count
    assert 2 * min(played.values()) >= (games or 40) - 2 >= 0
    assert max(played.values()) - min(played.values()) <= 1
    assert schedule.is_all_pairs == (
        len({each[:2] for each in meetings}) == count * (count - 1) / 2
    )


@pytest.mark.parametrize("count", [256, 1000, 8000])
def test_a_large_class_plays_about_n_log_n_games(count):
    assert 1.25 < schedule_of(count).meetings / (count * log2(count)) < 1.4


def test_two_hundred_agents_are_ranked_in_forty_games_each():
    standings, games = simulated_tournament(200, 1200, Random(0))
    assert games == 40 and kendalls_tau(standings) > 0.85 and coverage(standings) > 0.85


def test_a_large_class_of_like_agents_is_not_spread_far_apart():
    assert coverage(simulated_tournament(100, 400, Random(0))[0]) > 0.85


def test_ratings_are_on_elos_scale_and_close_agents_tie():
    points = {("a", "b"): 21, ("b", "a"): 19, ("a", "c"): 760, ("c", "a"): 240}
    a, b, c = Fit("abc", points | {("b", "c"): 30, ("c", "b"): 10}).standings()
    assert [each.rank for each in (a, b, c)] == [1, 1, 3]
    assert a.rating - c.rating == pytest.approx(200, abs=3) and c.high < a.low


def test_an_agent_that_loses_everything_widens_nobody_elses_interval():
    points = {("a", "b"): 25, ("b", "a"): 15}
    alone = Fit("ab", points).standings()[0]
    beside = Fit("abc", points | {("a", "c"): 40, ("b", "c"): 40}).standings()[0]
    assert beside.high - beside.low < 1.2 * (alone.high - alone.low)


def test_a_repeated_game_is_one_piece_of_evidence():
    results = Results()
    for number in range(20):
        results.add(
            Meeting("a", "b", number), (PlayedGame(("1",), "MAX"), PlayedGame(("2",), "MIN"))
        )
    assert results.overall["a"].wins == 40
    assert [each.rank for each in Fit("ab", results.points()).standings()] == [1, 1]


def test_agents_that_tie_share_the_points_of_their_places():
    standings = [
        Rating(agent, rank, 0, 0, 0) for agent, rank in zip("abcde", (1, 2, 2, 2, 5), strict=True)
    ]
    assert bonuses(standings, [5, 4, 2]) == {"a": 5, "b": 2, "c": 2, "d": 2}
