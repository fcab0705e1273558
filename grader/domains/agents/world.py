"""Replays a game of the grader's, for the snippets in your feedback. You need not hand this in.

A move is named as Python prints it.
"""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy
from random import Random
from typing import Any

from grader.domains.rules.interface import Game
from grader.domains.rules.states import comparable, move_named, text_of


class Play:
    """A game in progress. `names` and `moves` are those made so far."""

    def __init__(self, game: Game, by_lookup: bool = True) -> None:
        self.game, self._by_lookup = game, by_lookup
        self.state = deepcopy(game.start)
        self.names: list[str] = []
        self.moves: list[Any] = []
        self._legal: dict[str, Any] = {}

    @property
    def legal(self) -> dict[str, Any]:
        """The moves by name, in an order that does not depend on the game's own."""
        if not self._legal:
            named = {text_of(move): move for move in self.game.actions(self.state)}
            self._legal = {name: named[name] for name in sorted(named)}
        return self._legal

    def make(self, name: str) -> None:
        if self._legal:
            move = self._legal[name]
        else:
            move = move_named(self.game, self.state, name, self._by_lookup)
        self.state, self._legal = self.game.result(self.state, move), {}
        self.names.append(name)
        self.moves.append(move)

    def name_of(self, move: Any) -> str | None:
        """None unless it is legal. A list will do for a tuple."""
        wanted = comparable(move)
        return next((name for name, each in self.legal.items() if comparable(each) == wanted), None)


def copy_of(state: Any) -> Any:
    return state if _cannot_change(state) else deepcopy(state)


def _cannot_change(value: Any) -> bool:
    """This is several times quicker than a `deepcopy` that finds nothing to copy."""
    if type(value) in (tuple, frozenset):
        return all(map(_cannot_change, value))
    return value is None or type(value) in (str, int, bool)


class Seat:
    """One side of a game. `arguments` are what its agent is passed, and `seconds` is for a move."""

    def __init__(
        self, play: Play, side: str, arguments: Sequence[str], seconds: float, seed: int
    ) -> None:
        self.play, self._side, self._arguments, self._seconds = play, side, arguments, seconds
        self._random = Random(seed)

    def ask(self, agent: Callable[..., Any]) -> Any:
        """The agent's move in the present position."""
        return agent(*self.values(self._arguments))

    def values(self, arguments: Sequence[str]) -> Iterator[Any]:
        for name in arguments:
            if name == "*state":
                yield from self._value("state")
            else:
                yield self._value(name)

    def _value(self, name: str) -> Any:
        if name == "state":
            return copy_of(self.play.state)
        if name == "history":
            return deepcopy(self.play.moves)
        if name == "moves":
            return sorted(self.play.legal.values(), key=lambda _: self._random.random())
        if name == "time_left":
            end = time.monotonic() + self._seconds
            return lambda: end - time.monotonic()
        return self.play.game if name == "game" else self._side

    def follow(self, agent: Callable[..., Any], names: Sequence[str], opening_plies: int) -> None:
        """Makes these moves. The agent is asked at each of its turns, in case it keeps state."""
        for ply, name in enumerate(names):
            if ply >= opening_plies and self.play.game.to_move(self.play.state) == self._side:
                self.ask(agent)
            self.play.make(name)
