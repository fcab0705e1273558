"""Playing one game. The rules and the opponents run here, so a student's code supplies only moves.

A game follows from its seed. The two games of a pair have the same one, and so the same opening.
"""

from __future__ import annotations

import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from inspect import signature
from types import SimpleNamespace
from typing import Any, NamedTuple, Protocol, get_args

from grader.core.case import Calls, Outcome, Referee, Run
from grader.core.dice import Dice
from grader.core.errors import ScriptError
from grader.core.scripts import Scripts, blamed_on
from grader.core.tasks import Script
from grader.core.text import as_code, clip
from grader.domains.agents.convention import ILLEGAL, MOVE, OVERRAN, SIT
from grader.domains.agents.settings import MOST_PLIES, Argument
from grader.domains.agents.world import Play, Seat
from grader.domains.rules.interface import Game
from grader.domains.rules.script import GameFiles
from grader.domains.rules.states import public_modules, text_of
from grader.sandbox.watch import Stop

SIDES = "MAX", "MIN"
_LARGEST_SEED = 2**32 - 1  # NumPy takes no larger.


def other(side: str) -> str:
    return "MIN" if side == "MAX" else "MAX"


def score_of(side: str, winner: str) -> float:
    """`winner` is "" for a draw, which is half a win."""
    return float(winner == side) if winner else 0.5


class Illegal(NamedTuple):
    """An answer that is no legal move, as text. It may be a tuple or list that `holds_a_move`."""

    text: str
    holds_a_move: bool = False


class Forfeit(Exception):
    """`side` loses by this call. If the call returned, its answer is `Illegal`."""

    def __init__(self, side: str, run: Run) -> None:
        self.side, self.run = side, run


class Record(NamedTuple):
    """How a game went.

    winner    "" for a draw
    forfeit   the call by which the other side lost, if it did so by one
    began     False if that was before its first move, while it was taking its seat
    """

    moves: tuple[str, ...]
    winner: str
    forfeit: Run | None = None
    began: bool = True

    def score_of(self, side: str) -> float:
        return score_of(side, self.winner)


class Player(Protocol):
    @property
    def files(self) -> Mapping[str, str]:
        """The scripts that it needs beside the game's."""

    def sit(self, scripts: Scripts, play: Play, side: str, seed: int) -> Callable[[], str]:
        """Gives a function that names its move in `play`. Either may raise `Forfeit`."""


@dataclass(frozen=True)
class Rules:
    """The game, and how it begins and is cut short."""

    files: GameFiles = field(repr=False)
    opening_plies: int
    max_plies: int = MOST_PLIES

    def load(self, others: Mapping[str, str] = {}, seed: int = 0) -> tuple[Game, Scripts]:
        """Afresh, so that no game depends on an earlier one. The scripts have a `random` of their
        own, as another thread may be playing too."""
        script, engine = self.files
        given = public_modules() | {"random": _random_module(seed)}
        scripts = Scripts({**engine, **others, **script.script.files}, given, quiet=True)
        game = scripts.instance_of(Game, script.script.file)  # type: ignore[type-abstract]
        if script.is_shuffled:
            # The order of a set of strings differs between processes, whatever the seed.
            actions = game.actions
            vars(game)["actions"] = lambda state: sorted(actions(state), key=text_of)
        return game, scripts

    def play(self, players: Mapping[str, Player], seed: int) -> Record:
        """Raises `ScriptError` for a fault in the game or in an opponent."""
        dice = Dice(str(seed))
        others = {name: text for each in players.values() for name, text in each.files.items()}
        game, scripts = self.load(others, _seed_from(dice, "scripts"))
        blamed = blamed_on(self.files.game.script.file, scripts.files)
        with blamed:
            play = Play(game)
        choosers: dict[str, Callable[[], str]] = {}
        try:
            for side in SIDES:
                choosers[side] = players[side].sit(scripts, play, side, seed_of(side, seed))
            while True:
                with blamed:
                    if not (side := self._to_move(play)):
                        return Record(tuple(play.names), winner_of(game, play.state))
                    if len(play.names) < self.opening_plies:
                        play.make(_opening_move(play, dice))
                        continue
                name = choosers[side]()
                with blamed:
                    play.make(name)
        except Forfeit as forfeit:
            began = len(choosers) == len(SIDES)
            return Record(tuple(play.names), other(forfeit.side), forfeit.run, began)

    def _to_move(self, play: Play) -> str:
        """Empty once the game has ended."""
        if len(play.names) >= self.max_plies or play.game.is_terminal(play.state):
            return ""
        side = play.game.to_move(play.state)
        if side not in SIDES or not play.legal:
            raise ValueError(f"nobody can move after {clip(', '.join(play.names), 300)}")
        return side


def _opening_move(play: Play, dice: Dice) -> str:
    """If it can, one that does not end the game, which would be a result that nobody earned."""

    def goes_on(name: str) -> bool:
        return not play.game.is_terminal(play.game.result(play.state, play.legal[name]))

    first = dice.pick(list(play.legal))
    return first if goes_on(first) else dice.pick(list(filter(goes_on, play.legal)) or [first])


def winner_of(game: Game, state: Any) -> str:
    """Empty for a draw, and for a game that is not over."""
    utility = game.utility(state) if game.is_terminal(state) else 0
    return "MAX" if utility > 0 else "MIN" if utility < 0 else ""


def new_game_seed(dice: Dice) -> int:
    return dice.between(0, 2**52)


def seed_of(side: str, seed: int) -> int:
    """What one side's player is told. The game's own seed cannot be worked out from it."""
    return _seed_from(Dice(str(seed)), side)


def _seed_from(dice: Dice, label: str) -> int:
    return dice.split(label).between(0, _LARGEST_SEED)


_RANDOM_FUNCTIONS = [name for name in random.__all__ if hasattr(random.Random, name)]


def _random_module(seed: int) -> SimpleNamespace:
    generator = random.Random(seed)
    functions = {name: getattr(generator, name) for name in _RANDOM_FUNCTIONS}
    return SimpleNamespace(**functions, Random=random.Random, SystemRandom=random.SystemRandom)


class Sandboxed(NamedTuple):
    """A student's agent."""

    calls: Calls

    @property
    def files(self) -> Mapping[str, str]:
        return {}

    def sit(self, scripts: Scripts, play: Play, side: str, seed: int) -> Callable[[], str]:
        return _Conversation(self.calls, play, side, seed).choose


class _Conversation:
    """The calls to one agent in one game.

    A virtual machine can stall, and count that as CPU time. So once in a game, a move that overran
    is asked for again. The game itself is not replayed, so an agent gains nothing by overrunning.
    """

    def __init__(self, calls: Calls, play: Play, side: str, seed: int) -> None:
        self._calls, self._play, self._side, self._seed = calls, play, side, seed
        self._requests: list[object] = []
        self._plies_told, self._may_ask_again = 0, True
        if not (run := self._begin()).returned:
            raise Forfeit(side, run)

    def _begin(self) -> Run:
        return self._calls.begin((SIT, self._side, self._seed), self._seed)

    def choose(self) -> str:
        play = self._play
        self._requests.append((MOVE, play.names[self._plies_told :], list(play.legal)))
        self._plies_told = len(play.names)
        run = self._calls.call(self._requests[-1])
        if self._may_ask_again and _overran(run):
            self._may_ask_again = False
            run = self._from_the_start() or run
        if type(run.answer) is str and run.answer in play.legal:
            return run.answer
        raise Forfeit(self._side, _as_forfeit(run))

    def _from_the_start(self) -> Run | None:
        """Makes every call again, as the agent may keep state. None if it fails on the way."""
        self._calls.restart()
        run = self._begin()
        for request in self._requests:
            if not run.returned:
                return None
            run = self._calls.call(request)
        return run


def _overran(run: Run) -> bool:
    return run.error_text == Stop.CPU.value if run.died else run.answer == [OVERRAN]


def _as_forfeit(run: Run) -> Run:
    if not run.returned:
        return run
    if _overran(run):
        return Run(Outcome.TIMEOUT, output=run.output, error_text=Stop.CPU.value)
    match run.answer:
        case [str(kind), str(text), bool(holds_a_move)] if kind == ILLEGAL:
            return run._replace(answer=Illegal(as_code(text, 120), holds_a_move))
    return run._replace(answer=Illegal(run.as_returned))


@dataclass(frozen=True)
class Opponent:
    """A function in a script, or a `Class.method`, which runs in the grader's own process.

    share      of a match against it that earns full marks
    arguments  what it is passed, unless the names of its parameters say so
    """

    name: str
    share: float
    script: Script = field(repr=False)
    function: str
    arguments: Sequence[str] = ("game", "state")
    built_with: Sequence[str] = ()

    @property
    def files(self) -> Mapping[str, str]:
        return self.script.files

    def sit(self, scripts: Scripts, play: Play, side: str, seed: int) -> Callable[[], str]:
        file, blamed = self.script.file, blamed_on(self.script.file, scripts.files)
        with blamed:
            owner, _, method = self.function.partition(".")
            agent = getattr(scripts.load(file), owner)
            if method:
                built_with = Seat(play, side, (), 0, seed).values(self.built_with)
                agent = getattr(agent(*built_with), method)
            agent = partial(agent, **self.script.options)
            seat = Seat(play, side, self._arguments_of(agent), 0, seed)

        def choose() -> str:
            with blamed:
                move = seat.ask(agent)
                name = text if (text := text_of(move)) in play.legal else play.name_of(move)
            if name is None:
                line = clip(", ".join(play.names), 300) or "none"
                raise ScriptError(
                    f"{file}: `{self.function}` made an illegal move",
                    f"it gave {clip(text, 60)} after these moves: {line}",
                )
            return name

        return choose

    def _arguments_of(self, agent: Callable[..., Any]) -> Sequence[str]:
        parameters = signature(agent).parameters.values()
        names = [each.name for each in parameters if each.default is each.empty]
        arguments = names if set(names) <= set(get_args(Argument)) else self.arguments
        if "time_left" in arguments:
            raise ScriptError(
                f"{self.script.file}: `{self.function}` cannot have `time_left`",
                "an opponent must play alike on any machine, so bound it by depth or count, and "
                "give it the parameters `(game, state)`",
            )
        return arguments


@dataclass(frozen=True)
class Fixture(Referee):
    """One game of a match, in which the student's agent takes `side`."""

    rules: Rules
    opponent: Opponent
    side: str
    seed: int

    def played_by(self, player: Player) -> Run:
        """The run's answer is the game's `Record`, and its trace the moves."""
        players = {self.side: player, other(self.side): self.opponent}
        record = self.rules.play(players, self.seed)
        return (record.forfeit or Run(Outcome.RETURNED))._replace(answer=record, trace=record.moves)

    def run(self, calls: Calls) -> Run:
        return self.played_by(Sandboxed(calls))
