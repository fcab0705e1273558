"""The positions of a course's game, found by play. The game is tested on each one.

So a fault in it stops the cases from being made, and never reaches a student's score.
"""

from __future__ import annotations

import contextlib
import io
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence, Set
from copy import deepcopy
from functools import cached_property, lru_cache
from numbers import Real
from typing import Any

from grader.contract.kind import Folder
from grader.core.decoding import decode
from grader.core.dice import Dice
from grader.core.errors import InputError, ScriptError
from grader.core.scripts import blamed_on
from grader.core.text import clip, listing, plural
from grader.domains.rules.interface import Game
from grader.domains.rules.script import Board, GameFiles, GameScript, board_of
from grader.domains.rules.states import comparable, is_literal, text_of

MOST_PLIES = 2000
FEWEST_POSITIONS = 10
# Play goes on until about this many moves have been made, in at least the fewest games.
_PLIES_PLAYED, _FEWEST_GAMES, _MOST_GAMES = 3000, 8, 400
# Half of the games put off their end, to reach crowded boards. They give that up after this long.
_PLIES_PROLONGED = 150
_GAMES_REPLAYED = 4


def gather_game(file: str, folder: Folder) -> GameFiles:
    """Raises `ValueError` or `InputError`, with the fix."""
    if file not in folder.scripts:
        raise ValueError(f"`game` names {file!r}, which is no Python file beside assignment.toml")
    if not file.removesuffix(".py").isidentifier():
        raise ValueError(f"Python cannot import {file}; give it a name such as rules.py")
    if file in folder.task_files or file in folder.starter:
        raise ValueError(f"students have a {file} of their own; give the game's file another name")
    engine = {name: decode(text) for name, text in folder.starter.items() if name.endswith(".py")}
    files = GameFiles(GameScript(folder.script(file)), engine)
    return files._replace(game=_described(files))


@lru_cache(maxsize=16)
def _described(files: GameFiles) -> GameScript:
    """With what one game shows of the states and moves."""
    explorer = explorer_of(files)
    played = explorer.play(Dice("first game"))
    moves = [move for position in played for move in position.moves.values()]
    return files.game._replace(
        name=type(explorer.game).__name__,
        by_lookup=not all(map(is_literal, moves)),
        is_literal=all(is_literal(position.state) for position in played),
        is_shuffled=any(position.is_shuffled() for position in played),
    )


@lru_cache(maxsize=16)
def explorer_of(files: GameFiles) -> Explorer:
    with contextlib.redirect_stdout(io.StringIO()):
        game = files.game.load(files.engine)
    script = files.game.script
    return Explorer(game, script.file, [*script.files, *files.engine], files.game.is_shuffled)


class Explorer:
    """`file` and `others` are where a fault can lie. With `sorts_moves`, the order in which the
    game lists them is ignored, so that the cases repeat."""

    def __init__(
        self, game: Game, file: str, others: Iterable[str] = (), sorts_moves: bool = False
    ) -> None:
        self.game, self.file, self.others, self.sorts_moves = game, file, set(others), sorts_moves

    @cached_property
    def start(self) -> Position:
        with blamed_on(self.file, self.others):
            if not hasattr(self.game, "start") or callable(self.game.start):
                raise InputError(f"{self.file}: give the game its first state, as `start = ...`")
            return Position(self, deepcopy(self.game.start))

    def follow(self, line: Iterable[str]) -> Position | None:
        """None unless every move is legal."""
        position = self.start
        for name in line:
            if name not in position.moves:
                return None
            position = position.child(name)
        return position

    def play(self, dice: Dice, *, prolonged: bool = False) -> list[Position]:
        """Every position of one random game."""
        played = [self.start]
        while not (position := played[-1]).is_over:
            if position.ply >= MOST_PLIES:
                raise ScriptError(
                    f"{self.file}: the game does not end",
                    f"random play was still going on after {MOST_PLIES} moves; check "
                    "`is_terminal`, or end a long game in a draw",
                )
            children = map(position.child, dice.shuffled(sorted(position.moves)))
            child = next(children)
            if prolonged and child.is_over and position.ply < _PLIES_PROLONGED:
                child = next((other for other in children if not other.is_over), child)
            played.append(child)
        return played

    def games(self, dice: Dice, plies: int = _PLIES_PLAYED) -> list[list[Position]]:
        games: list[list[Position]] = []
        while len(games) < _MOST_GAMES and (plies > 0 or len(games) < _FEWEST_GAMES):
            games.append(self.play(dice, prolonged=len(games) % 2 == 1))
            plies -= len(games[-1])
        return games

    @cached_property
    def public_games(self) -> list[list[Position]]:
        """The same for every seed."""
        games = self.games(Dice("public games"))
        for played in games[:_GAMES_REPLAYED]:
            self._require_repeating(played)
        count = len(distinct(each for played in games for each in played if not each.is_over))
        if count < FEWEST_POSITIONS:
            raise ScriptError(
                f"{self.file}: the game has too few positions",
                f"{plural(len(games), 'game')} met only {count} that are unfinished and distinct, "
                f"and {FEWEST_POSITIONS} are needed; check `key`, or use a larger board",
            )
        return games

    def _require_repeating(self, played: list[Position]) -> None:
        again = Explorer(self.game, self.file, self.others, self.sorts_moves).start
        for position in played:
            if position.parent:
                again = again.child(position.move)
            if again.facts != position.facts:
                raise position.fault(
                    "the game does not repeat",
                    "the same moves gave another state, player, set of moves or utility. Leave "
                    "chance and counters out of the rules, or out of `key`",
                )

    def warnings(self) -> Iterator[str]:
        positions = distinct(each for played in self.public_games for each in played)
        looks = [
            (p.board, p.mover, tuple(sorted(p.moves))) for p in positions if p.board and p.moves
        ]
        if len(set(looks)) < len(looks):
            yield (
                f"in {self.file}, positions that are drawn alike and have the same moves differ by "
                "`key`. If a student's cache may take them for one, give them one key"
            )


def distinct(positions: Iterable[Position]) -> list[Position]:
    """One for each state, by its shortest game, in the order of their lengths."""
    found: dict[Hashable, Position] = {}
    for position in sorted(positions, key=lambda each: each.ply):
        found.setdefault((position.key, position.mover), position)
    return list(found.values())


def own_position(explorer: Explorer, written: Mapping[str, Any], others: Sequence[str]) -> Position:
    """For an instructor's case, which may also have the keys in `others`. Raises `ValueError`."""
    moves = written.get("moves")
    if not isinstance(moves, list) or written.keys() - {"moves", *others}:
        keys = listing([f"`{key}`" for key in ("moves", *others)])
        raise ValueError(f"give `moves`, the list of moves from the start, and no key but {keys}")
    position = explorer.start
    for count, move in enumerate(moves, 1):
        # TOML has no tuples, None or objects. So a move may be a list, or its text in quotes.
        same = (
            name for name, each in position.moves.items() if comparable(each) == comparable(move)
        )
        name = next(same, move)
        if not isinstance(name, str) or name not in position.moves:
            legal = clip(listing(list(position.moves)), 200) or "none, as the game is over"
            raise ValueError(f"move {count}, {move!r}, is not legal; the moves there are {legal}")
        position = position.child(name)
    return position


class Position:
    """A state, and all that the rules say of it.

    move   the name of the move that led here
    moves  by name
    """

    def __init__(
        self, explorer: Explorer, state: Any, parent: Position | None = None, move: str = ""
    ) -> None:
        self._explorer, self.state, self.parent, self.move = explorer, state, parent, move
        self.ply: int = parent.ply + 1 if parent else 0
        self._children: dict[str, Position] = {}
        game = explorer.game
        with self._blamed():
            self.key = comparable(game.key(state))
            self.is_over = bool(self._asked("is_terminal"))
            self.utility = self._number("utility") if self.is_over else 0
            self.moves = {} if self.is_over else self._moves()
            self.mover: str = self._mover()

    @property
    def line(self) -> tuple[str, ...]:
        """The moves that lead here."""
        names, position = [], self
        while position.parent:
            names.append(position.move)
            position = position.parent
        return tuple(reversed(names))

    @property
    def facts(self) -> object:
        return self.key, self.mover, set(self.moves), self.utility

    @cached_property
    def board(self) -> Board:
        with self._blamed():
            return board_of(self._explorer.game, self.state)

    @cached_property
    def key_text(self) -> str:
        with self._blamed():
            return text_of(self._explorer.game.key(self.state))

    def child(self, name: str) -> Position:
        if name not in self._children:
            with self._blamed():
                state = self._asked("result", self.moves[name])
            self._children[name] = Position(self._explorer, state, self, name)
        return self._children[name]

    @property
    def children(self) -> list[Position]:
        return list(map(self.child, self.moves))

    def evaluation(self) -> float:
        with self._blamed():
            return self._number("evaluate")

    def is_shuffled(self) -> bool:
        """A set of strings counts too, as its order differs between processes."""
        if self.is_over:
            return False
        with self._blamed():
            lists = [self._asked("actions") for _ in range(4)]
        orders = {tuple(map(text_of, moves)) for moves in lists}
        return len(orders) > 1 or (isinstance(lists[0], Set) and "'" in "".join(self.moves))

    def fault(self, what: str, detail: str) -> ScriptError:
        return ScriptError(f"{self._explorer.file}: {what}", f"{self._whereabouts()}, {detail}")

    def _whereabouts(self) -> str:
        return (
            f"after the moves {clip(', '.join(self.line), 300)}" if self.parent else "at the start"
        )

    @contextlib.contextmanager
    def _blamed(self) -> Iterator[None]:
        try:
            yield
        except (Exception, SystemExit):
            with blamed_on(self._explorer.file, self._explorer.others, self._whereabouts()):
                raise

    def _asked(self, method: str, *arguments: Any) -> Any:
        game = self._explorer.game
        answer = getattr(game, method)(self.state, *arguments)
        if isinstance(answer, Iterator) and method == "actions":
            answer = list(answer)
        if comparable(game.key(self.state)) != self.key:
            raise self.fault(
                f"`{method}` changes the state that it is given",
                "it was different after the call. Work on a copy, such as `copy.deepcopy(state)`",
            )
        return answer

    def _number(self, method: str) -> float:
        value = self._asked(method)
        if not isinstance(value, Real) or value != value:
            raise self.fault(f"`{method}` must give a number", f"it gave {clip(repr(value), 60)}")
        number = float(value)
        return int(number) if number.is_integer() else number

    def _moves(self) -> dict[str, Any]:
        listed = list(self._asked("actions"))
        moves = {text_of(move): move for move in listed}
        if not moves:
            raise self.fault(
                "`actions` gives no move in an unfinished game",
                "`is_terminal` is false. For a pass, give a move such as None",
            )
        if len(moves) < len(listed):
            raise self.fault("`actions` gives a move twice", f"it gave {clip(repr(listed), 200)}")
        return dict(sorted(moves.items())) if self._explorer.sorts_moves else moves

    def _mover(self) -> str:
        if self.is_over and self.parent:
            # The rules need not say whose turn it would be.
            with contextlib.suppress(Exception):
                if (mover := self._explorer.game.to_move(self.state)) in ("MAX", "MIN"):
                    return str(mover)
            return "MIN" if self.parent.mover == "MAX" else "MAX"
        if (mover := self._asked("to_move")) not in ("MAX", "MIN"):
            raise self.fault(
                '`to_move` must give "MAX" or "MIN"', f"it gave {clip(repr(mover), 60)}"
            )
        return str(mover)
