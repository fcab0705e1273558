"""A course's game as it travels to the child and into a kit."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import AbstractContextManager
from typing import Any, NamedTuple

from grader.core.scripts import Scripts, blamed_on
from grader.core.tasks import Script
from grader.core.text import as_code, clip, printable
from grader.domains.rules.interface import Game
from grader.domains.rules.states import public_modules

# A drawn position: rows of cells, in which "" is an empty one. No rows if the game draws none.
Board = tuple[tuple[str, ...], ...]

_MOST_CELLS_ACROSS = 30


class GameScript(NamedTuple):
    """
    name         of the subclass of `Game`
    by_lookup    whether a move has to be found among the legal ones. See `move_named`
    is_literal   whether a snippet can write a state out
    is_shuffled  whether `actions` lists the same moves in varying order
    """

    script: Script
    name: str = ""
    by_lookup: bool = True
    is_literal: bool = False
    is_shuffled: bool = False

    def load(self, engine: Mapping[str, str] = {}) -> Game:
        """The child needs no `engine`. It imports the very modules that the student's code does."""
        scripts = Scripts({**engine, **self.script.files}, public_modules())
        return scripts.instance_of(Game, self.script.file)  # type: ignore[type-abstract]

    def blamed(self) -> AbstractContextManager[None]:
        return blamed_on(self.script.file, self.script.files)

    @property
    def imports(self) -> list[str]:
        """For a snippet, once it has imported `offer_game_class`."""
        return [
            "offer_game_class()",
            f"from {self.script.file.removesuffix('.py')} import {self.name}",
        ]


class GameFiles(NamedTuple):
    """`engine` is the starter's Python files."""

    game: GameScript
    engine: Mapping[str, str]

    def __hash__(self) -> int:
        return hash(self.game.script.source)


def board_of(game: Game, state: Any) -> Board:
    drawn: Any = game.draw(state)
    rows = [] if drawn is None else drawn.splitlines() if isinstance(drawn, str) else list(drawn)
    return tuple(
        tuple(map(_cell, list(row)[:_MOST_CELLS_ACROSS])) for row in rows[:_MOST_CELLS_ACROSS]
    )


def _cell(value: object) -> str:
    text = "" if value is None else clip(printable(str(value)).strip(), 4)
    return "" if text == "." else text


def spoken(name: str) -> str:
    """A move in a sentence or a drawing, where a string needs no quotation marks."""
    is_string = len(name) > 2 and name[0] == name[-1] == "'" and name.count("'") == 2
    return as_code(name[1:-1] if is_string else name, 40)
