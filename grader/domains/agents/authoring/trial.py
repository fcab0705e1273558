"""What `verify` says of an agent task: who beats whom, whether the thresholds separate good play
from random play, and how long a class will take."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from statistics import fmean
from time import process_time

from grader.contract.kind import Solved, Trial
from grader.core.case import Case
from grader.core.results import CriterionScore, MatchScore
from grader.core.tasks import Task
from grader.core.text import number, percent
from grader.domains.agents.authoring.opponents import built_in_opponent
from grader.domains.agents.judge import fixture_of
from grader.domains.agents.match import Match, pairs_of
from grader.domains.agents.referee import Fixture, Opponent
from grader.domains.agents.settings import AgentSettings, OpponentSettings
from grader.domains.agents.statistics import MOST_GAMES, high_share, low_share

RANDOM_PLAYER = built_in_opponent("random play", OpponentSettings("random", 1))
_GAMES_BETWEEN_OPPONENTS = 20
# About what a match takes for an agent within ten points of its threshold.
_GAMES_IF_CLOSE = 100
_CLASS_SIZE = 100
_SOLUTION = "your solution"


def trial_of(
    task: Task[AgentSettings],
    cases: Sequence[Case],
    solved: Solved | None,
    submission_seconds: float | None,
) -> Trial:
    fixtures: dict[str, list[Fixture]] = {name: [] for name in task.points}
    for fixture in map(fixture_of, cases):
        fixtures[fixture.opponent.name].append(fixture)
    at_random, close_seconds = {}, 0.0
    for name, own in fixtures.items():
        started = process_time()
        match = at_random[name] = _match(own, RANDOM_PLAYER, MOST_GAMES)
        opponents_seconds = (process_time() - started) / len(match.games)
        moves = fmean(len(record.moves) for _, record in match.games) / 2
        close_seconds += _GAMES_IF_CLOSE * (opponents_seconds + moves * task.settings.move_seconds)

    shares = {RANDOM_PLAYER.name: {name: _cell(_score(m)) for name, m in at_random.items()}}
    shares |= _between_opponents(fixtures)
    problems, warnings = (
        list[str](),
        [*_about_random_play(task, at_random), *_unrepeated(at_random)],
    )
    remarks = [
        f"An agent that uses all of its time, and is close to each threshold, takes about "
        f"{_duration(close_seconds)} of CPU time: {_for_a_class(close_seconds)}."
    ]
    if solved is None:
        warnings.append("no solution shows that the thresholds can be reached; pass --solution")
    else:
        scores = {n: s for n, s in solved.result.criteria.items() if isinstance(s, MatchScore)}
        shares[_SOLUTION] = {name: _cell(score) for name, score in scores.items()}
        problems += _problems_of(solved, scores)
        warnings += _about_the_solution(scores)
        remarks.insert(
            0, f"Your solution took {_duration(solved.seconds)}: {_for_a_class(solved.seconds)}."
        )
    if submission_seconds is not None and submission_seconds < close_seconds:
        warnings.append(
            f"its matches can take {close_seconds:.0f} s, and the whole submission has only "
            f"{number(submission_seconds)} s; raise `submission_seconds`, or remove it"
        )
    needed = [percent(own[0].opponent.share) for own in fixtures.values()]
    table = [
        [f"{task.name}: the share against", *fixtures],
        *([name, *(row.get(each, "") for each in fixtures)] for name, row in shares.items()),
        ["needed for full marks", *needed],
    ]
    return Trial(table, remarks, problems, warnings)


def _match(fixtures: Sequence[Fixture], player: Opponent, most_games: int) -> Match:
    match = Match(fixtures[0].opponent.share)
    for pair in pairs_of(fixtures[:most_games]):
        games = [fixtures[index] for index in pair]
        match.add(games, [game.played_by(player) for game in games])
        if match.is_over and most_games > _GAMES_BETWEEN_OPPONENTS:
            break
    return match


def _score(match: Match) -> MatchScore:
    return match.summary(CriterionScore(0, 0))


def _cell(score: MatchScore) -> str:
    return f"{percent(score.share)} of {score.games}"


def _between_opponents(fixtures: Mapping[str, Sequence[Fixture]]) -> dict[str, dict[str, str]]:
    shares: dict[str, dict[str, str]] = {}
    for first, second in combinations(fixtures, 2):
        test = _match(fixtures[second], fixtures[first][0].opponent, _GAMES_BETWEEN_OPPONENTS).test
        shares.setdefault(first, {})[second] = f"{percent(test.share)} of {test.games}"
        shares.setdefault(second, {})[first] = f"{percent(1 - test.share)} of {test.games}"
    return shares


def _about_random_play(task: Task[AgentSettings], matches: Mapping[str, Match]) -> Iterator[str]:
    for name, match in matches.items():
        score = _score(match)
        if score.share > low_share(score.threshold):
            clears = "clears" if match.test.passes else "may clear"
            yield (
                f"random play {clears} the threshold of {percent(score.threshold)} against "
                f"`{name}`, with a share of {percent(score.share)}; raise `share`, or choose a "
                "stronger opponent"
            )
        plies = task.settings.max_plies
        if 2 * sum(len(record.moves) == plies for _, record in match.games) > score.games:
            yield f"most games against `{name}` are cut off at {plies} plies; raise `max_plies`"


def _unrepeated(matches: Mapping[str, Match]) -> Iterator[str]:
    for name, match in matches.items():
        games = match.games[:2]
        if any(fixture.played_by(RANDOM_PLAYER).answer != record for fixture, record in games):
            yield (
                f"`{name}` played one game in two ways, so a regrade can change a score; take its "
                "chance from the functions of `random`, and bound it by depth or count"
            )


def _problems_of(solved: Solved, scores: Mapping[str, MatchScore]) -> Iterator[str]:
    result = solved.result
    if result.state != "run":
        yield f"{_SOLUTION} is {result.state}"
    elif result.finding and any(each.forfeits == each.games for each in scores.values()):
        cause = f"{result.finding.problem} {result.finding.error}".strip()
        yield f"{_SOLUTION} forfeits every game: {cause}"


def _about_the_solution(scores: Mapping[str, MatchScore]) -> Iterator[str]:
    for name, score in scores.items():
        threshold = f"the threshold of {percent(score.threshold)} against `{name}`"
        if score.forfeits == score.games:
            continue
        if score.share < score.threshold:
            yield (
                f"{_SOLUTION} does not clear {threshold}, with a share of {percent(score.share)}; "
                "lower `share`, or choose a weaker opponent"
            )
        elif score.share < high_share(score.threshold):
            yield f"{_SOLUTION} only just clears {threshold}, and may not on another seed"
        if score.forfeits:
            yield f"{_SOLUTION} forfeits {score.forfeits} of {score.games} games against `{name}`"
        elif 2 * score.distinct < score.games:
            yield (
                f"only {score.distinct} of your solution's {score.games} games against `{name}` "
                "differ; raise `opening_plies`"
            )


def _duration(seconds: float) -> str:
    if seconds < 100:
        return f"{seconds:.{0 if seconds >= 10 else 1}f} s"
    return f"{seconds / 60:.0f} min" if seconds < 6000 else f"{seconds / 3600:.1f} h"


def _for_a_class(seconds: float) -> str:
    return f"{_duration(_CLASS_SIZE * seconds)} on one core for a class of {_CLASS_SIZE}"
