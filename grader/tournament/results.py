"""The games of a tournament: keeping them as they come, and adding them up."""

from __future__ import annotations

import contextlib
import json
import os
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from grader.tournament.games import Pair, PlayedGame
from grader.tournament.ratings import Points
from grader.tournament.schedule import Meeting


class Journal:
    """A line for each meeting that was played, by a digest of all that its games depend on. A line
    that a kill left unfinished is passed over, and that meeting is played again."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self.pairs: dict[str, Pair] = {}
        for line in path.read_bytes().splitlines() if path.exists() else ():
            with contextlib.suppress(ValueError, TypeError):
                key, games = json.loads(line)
                first, second = (PlayedGame(tuple(moves), *rest) for moves, *rest in games)
                self.pairs[key] = first, second

    def add(self, key: str, pair: Pair) -> None:
        self.pairs[key] = pair
        with open(self._path, "ab", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(b"\n" + json.dumps([key, pair]).encode())


class Game(NamedTuple):
    """`players` has the agent of each side."""

    players: Mapping[str, str]
    played: PlayedGame

    def score_of(self, agent: str) -> float:
        winner = self.played.winner
        return float(self.players[winner] == agent) if winner else 0.5


@dataclass
class Tally:
    wins: int = 0
    draws: int = 0
    losses: int = 0
    forfeits: int = 0

    def add(self, game: Game, agent: str) -> None:
        score = game.score_of(agent)
        self.wins += score == 1
        self.draws += score == 0.5
        self.losses += score == 0
        self.forfeits += score == 0 and bool(game.played.forfeit)

    @property
    def games(self) -> int:
        return self.wins + self.draws + self.losses

    @property
    def points(self) -> float:
        return self.wins + self.draws / 2


class Results:
    """`games` are by their two agents, in sorted order. `against` has both orders."""

    def __init__(self) -> None:
        self.games: dict[tuple[str, str], list[Game]] = {}
        self.against: dict[tuple[str, str], Tally] = {}
        self.overall: dict[str, Tally] = {}

    def add(self, meeting: Meeting, pair: Pair) -> None:
        first, second, _ = meeting
        for (as_max, as_min), played in zip(((first, second), (second, first)), pair, strict=True):
            game = Game({"MAX": as_max, "MIN": as_min}, played)
            self.games.setdefault((first, second), []).append(game)
            for agent, opponent in ((first, second), (second, first)):
                self.against.setdefault((agent, opponent), Tally()).add(game, agent)
                self.overall.setdefault(agent, Tally()).add(game, agent)

    def points(self) -> Points:
        return dict(self._points())

    def _points(self) -> Iterator[tuple[tuple[str, str], float]]:
        """A game that two agents repeat move for move is one piece of evidence. A forfeit is not
        repeated in that sense: it ends too early for the moves to differ."""
        for (first, second), games in self.games.items():
            seen = Counter((game.players["MAX"], game.played) for game in games)
            repeats = sum(count - 1 for (_, played), count in seen.items() if not played.forfeit)
            weight = 1 - repeats / len(games)
            yield (first, second), weight * self.against[first, second].points
            yield (second, first), weight * self.against[second, first].points
