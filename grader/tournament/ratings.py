"""Bradley–Terry ratings on Elo's scale, with their intervals, and ranks with ties."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from importlib.util import find_spec
from math import log, sqrt
from typing import NamedTuple

import numpy as np

from grader.core.errors import InputError

TYPICAL_RATING = 1500
_ELO = 400 / log(10)
_Z = 1.96
# Each agent is taken to have drawn so much of a game with an average one. Without that, one that
# wins every game would have no finite rating.
_PRIOR_GAMES = 0.5

# What the first agent scored against the second, with a draw as a half.
Points = Mapping[tuple[str, str], float]


class Rating(NamedTuple):
    """`low` and `high` bound a 95% interval, against the typical agent."""

    agent: str
    rank: int
    rating: float
    low: float
    high: float


def require_choix() -> None:
    if find_spec("choix") is None:
        raise InputError(
            "a tournament needs choix; install the `tournament` extra: pip install '.[tournament]'"
        )


class Fit:
    def __init__(self, agents: Sequence[str], points: Points) -> None:
        import choix

        self._agents, count = list(agents), len(agents)
        place = {agent: index for index, agent in enumerate(agents)}
        # The last row and column are the imagined average agent's.
        self._scored = np.zeros((count + 1, count + 1))
        self._scored[count, :count] = self._scored[:count, count] = _PRIOR_GAMES / 2
        for (agent, opponent), scored in points.items():
            self._scored[place[agent], place[opponent]] = scored
        self._strengths = choix.ilsr_pairwise_dense(self._scored, max_iter=10_000, tol=1e-7)
        gaps = self._strengths[:, None] - self._strengths[None, :]
        shared = (self._scored + self._scored.T) / (2 + 2 * np.cosh(gaps))
        self._information = (np.diag(shared.sum(axis=1)) - shared)[:count, :count]
        # The typical agent is a mean in which those that are known best count most. Otherwise one
        # that loses every game, and so could be anywhere, would widen everyone's interval.
        self._weights = self._information.diagonal() / self._information.trace()

    def ratings(self) -> dict[str, float]:
        own = self._strengths[:-1]
        ratings = TYPICAL_RATING + _ELO * (own - self._weights @ own)
        return dict(zip(self._agents, ratings.tolist(), strict=True))

    def standings(self) -> list[Rating]:
        """Best first. An agent shares the rank above it unless the first agent of that rank is
        better with 95% confidence."""
        ratings, covariance = list(self.ratings().values()), self._covariance()
        order = sorted(range(len(ratings)), key=lambda i: (-round(ratings[i], 3), self._agents[i]))
        standings, leader, rank = [], order[0], 1
        for position, i in enumerate(order, 1):
            variance = covariance[leader][leader] + covariance[i][i] - 2 * covariance[leader][i]
            if i != leader and ratings[leader] - ratings[i] > _Z * sqrt(variance):
                leader, rank = i, position
            half = _Z * sqrt(covariance[i][i])
            standings.append(
                Rating(self._agents[i], rank, ratings[i], ratings[i] - half, ratings[i] + half)
            )
        return standings

    def _covariance(self) -> list[list[float]]:
        """The inverse of the Fisher information, about the typical agent."""
        covariance = np.linalg.inv(self._information)
        covariance -= self._weights @ covariance
        covariance -= (covariance @ self._weights)[:, None]
        scaled: list[list[float]] = (_ELO**2 * covariance).tolist()
        return scaled
