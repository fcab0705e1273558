"""Measure the referee, the sequential test and the tournament's ratings."""

from __future__ import annotations

import argparse
import tempfile
from collections.abc import Callable, Iterator
from itertools import islice
from math import inf
from pathlib import Path
from random import Random
from statistics import fmean

from benchmarks.timing import SEED, begin_table, report, seconds_for
from grader.assignment.building import build_suite
from grader.assignment.loading import bundled_folder, load_assignment
from grader.contract.suite import Suite, needs_of
from grader.core.dice import Dice
from grader.core.program import Program
from grader.domains.agents.judge import fixture_of
from grader.domains.agents.match import FEWEST_GAMES
from grader.domains.agents.statistics import MARGIN, MOST_GAMES, SequentialTest
from grader.sandbox.launcher import server_for, sharing_a_core
from grader.sandbox.session import Session
from grader.tournament.ratings import Fit, Rating
from grader.tournament.schedule import Schedule

THRESHOLDS = (0.3, 0.5, 0.6, 0.7, 0.85)
_TASK = """
[[tasks]]
name = "choose"
kind = "agent"
file = "agent.py"
game = "rules.py"
points = { random = 1 }
opponents = { random = { plays = "random", share = 0.5 } }
"""
_AGENT = "def choose(game, state):\n    return game.actions(state)[0]\n"
_GAMES_TIMED, _REPEATS = 100, 5


# The scores of one pair of games, for an agent with this share.


def independent(share: float, chance: Random) -> list[float]:
    return [float(chance.random() < share) for _ in range(2)]


def with_draws(share: float, chance: Random) -> list[float]:
    """Four fifths of the draws that such a share allows."""
    draws = 1.6 * min(share, 1 - share)
    return chance.choices([1, 0.5, 0], [share - draws / 2, draws, 1 - share - draws / 2], k=2)


def one_sided(share: float, chance: Random) -> list[float]:
    """One side always has the same result, and the other side decides."""
    return [float(chance.random() < 2 * share), float(chance.random() < 2 * share - 1)]


def deterministic(share: float, chance: Random) -> list[float]:
    """The opening decides both games alike, which is the hardest case for the test."""
    return [float(chance.random() < share)] * 2


PLAYERS = independent, with_draws, one_sided, deterministic


def simulated_match(
    pair: Callable[[float, Random], list[float]], share: float, threshold: float, chance: Random
) -> SequentialTest:
    test = SequentialTest(threshold)
    while test.games < MOST_GAMES:
        test.add(pair(share, chance))
        if test.is_sure and (test.passes or test.games >= FEWEST_GAMES):
            break
    return test


def error_rates(matches: int) -> None:
    for pair in PLAYERS:
        chance, lengths = Random(0), []
        for margin, what in ((MARGIN, "failing, 10 above"), (-MARGIN, "passing, 10 below")):
            rates = []
            for threshold in THRESHOLDS:
                share = threshold + margin
                tests = [simulated_match(pair, share, threshold, chance) for _ in range(matches)]
                rates.append(fmean(test.passes != (margin > 0) for test in tests))
                lengths += [test.games for test in tests]
            name = pair.__name__.replace("_", " ").capitalize()
            report(f"{name}: {what}", f"{min(rates):.1%} to {max(rates):.1%}", "≤ 1%")
        report(f"{name}: games", f"{fmean(lengths):.0f} on average")


def lopsided_matches() -> None:
    for share, what in ((1, "wins"), (0, "loses")):
        thresholds = [each / 100 for each in range(20, 101)]
        games = [simulated_match(independent, share, t, Random(0)).games for t in thresholds]
        report(f"Games for an agent that always {what}", f"{min(games)} to {max(games)}", "≤ 40")


def simulated_tournament(agents: int, spread: float, chance: Random) -> tuple[list[Rating], int]:
    """An agent's name is its true rating. Also gives the games that each played."""
    names = [f"{spread * number / (agents - 1):08.2f}" for number in range(agents)]
    schedule, points = (
        Schedule(names, None, Dice(str(chance.random()))),
        dict[tuple[str, str], float](),
    )
    for meetings in schedule.rounds(lambda: Fit(names, points).ratings()):
        for first, second, _ in meetings:
            share = 1 / (1 + 10 ** ((float(second) - float(first)) / 400))
            won = sum(independent(share, chance))
            points[first, second] = points.get((first, second), 0) + won
            points[second, first] = points.get((second, first), 0) + 2 - won
    return Fit(names, points).standings(), 4 * schedule.meetings // agents


def kendalls_tau(standings: list[Rating]) -> float:
    true = [float(each.agent) for each in standings]
    return fmean(1 if a > b else -1 for at, a in enumerate(true) for b in true[at + 1 :])


def coverage(standings: list[Rating]) -> float:
    """The share of the intervals that hold the true rating, on a scale with the same mean."""
    shift = fmean(each.rating - float(each.agent) for each in standings)
    return fmean(each.low <= float(each.agent) + shift <= each.high for each in standings)


def tournaments() -> None:
    played = [simulated_tournament(200, 1200, Random(seed)) for seed in range(20)]
    taus = [kendalls_tau(standings) for standings, _ in played]
    what = f"Kendall's τ, 200 agents over 1,200 Elo, {played[0][1]} games each, 20 seeds"
    report(what, f"{min(taus):.3f} to {max(taus):.3f}", "> 0.85")
    report("Intervals that hold the true rating", f"{fmean(coverage(s) for s, _ in played):.0%}")


def _othello() -> Suite:
    othello = bundled_folder() / "othello"
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "starter").mkdir()
        (folder / "assignment.toml").write_text(_TASK, encoding="utf-8")
        for name in ("rules.py", "starter/othello.py"):
            (folder / name).write_bytes((othello / name).read_bytes())
        return build_suite(load_assignment(folder), SEED)


def referee_overhead() -> None:
    """Against a bare loop in one process, in which the same agent makes as many moves. Each is the
    best of a few tries."""
    suite = _othello()
    (part,), server = suite.tasks, server_for(needs_of(suite))
    game, chance = fixture_of(part.cases[0]).rules.load()[0], Random(0)

    def bare_moves() -> Iterator[None]:
        while True:
            state = game.start
            while not game.is_terminal(state):
                moves = list(game.actions(state))
                is_agent = game.to_move(state) == "MAX"
                state = game.result(state, moves[0] if is_agent else chance.choice(moves))
                yield

    program = Program({**suite.provided, "agent.py": _AGENT.encode()})
    with sharing_a_core(server), Session(server, program) as session:
        session.load(part.task)
        cases, bare = part.cases[:_GAMES_TIMED], bare_moves()
        moves = sum(len(run.trace) for run in session.run(cases))
        bare_seconds = seconds = inf
        for _ in range(_REPEATS):
            bare_seconds = min(bare_seconds, seconds_for(lambda: list(islice(bare, moves))))
            seconds = min(seconds, seconds_for(lambda: session.run(cases)))
    each = seconds - bare_seconds
    figure = f"{1000 * each / moves:.3f} ms ({1 + each / bare_seconds:.1f}× a bare loop)"
    report("What the referee and the sandbox add to a move of Othello", figure, "< 0.2 ms")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.agents", description=__doc__)
    parser.add_argument("--matches", type=int, default=2000, help="for each error rate")
    arguments = parser.parse_args()
    begin_table()
    referee_overhead()
    lopsided_matches()
    tournaments()
    error_rates(arguments.matches)


if __name__ == "__main__":
    main()
