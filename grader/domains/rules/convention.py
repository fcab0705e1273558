"""Calling a student's version of one of the game's methods, on a position of the course's game."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from copy import deepcopy
from functools import cache, cached_property
from itertools import islice
from typing import Any

from grader.contract.convention import Convention, Source
from grader.core.case import Case
from grader.core.tasks import Task
from grader.domains.rules import states
from grader.domains.rules.interface import Game
from grader.domains.rules.script import GameScript, board_of
from grader.domains.rules.settings import RulesSettings
from grader.domains.rules.states import comparable, move_named, text_of
from grader.sandbox.child.world import Ask, World

_SUPPORT_FILE = "grader_rules.py"
_SUPPORT_IMPORT = "from grader_rules import comparable, move_named, offer_game_class, state_after"
_MOST_MOVES, _LONGEST_TEXT = 5000, 300


class RulesConvention(Convention[RulesSettings]):
    """A case has the `line` of moves to a position, and for `result` the `moves` to try there. For
    each call, the child reports what it made of the answer, and whether an argument changed."""

    def __init__(self, task: Task[RulesSettings], game: GameScript) -> None:
        super().__init__(task)
        self.game = game
        # The game's file has the answers, so students get a copy only if a snippet needs it.
        self.support = {} if game.is_literal else {_SUPPORT_FILE: states.__name__}
        # A function that is a method of the state is called on the state.
        self.builds_class = bool(task.method) and not task.adapter

    @property
    def scripts(self) -> Mapping[str, str]:
        return {**super().scripts, **({} if self.game.is_literal else self.game.script.files)}

    def install(self) -> None:
        vars(self).pop("_replay", None)

    @cached_property
    def _replay(self) -> _Replay:
        return _Replay(self.game)

    def call(self, function: Any, world: World) -> Any:
        if self.builds_class:
            function = getattr(function, self.method)
        with self.game.blamed():
            rules, state = self._replay.rules, self._replay.after(world.visible["line"])
            moves = [move_named(rules, state, name) for name in world.visible["moves"]]
        return [self._observed(function, rules, state, move) for move in moves or [None]]

    def _observed(self, function: Any, rules: Game, state: Any, move: Any) -> list[Any]:
        with self.game.blamed():
            given_state, given_move = deepcopy((state, move))
        answer = function(*self._arguments(given_state, given_move))
        if isinstance(answer, Iterator):
            answer = list(islice(answer, _MOST_MOVES))
        is_kept = _is_same(rules, given_state, state) and comparable(given_move) == comparable(move)
        match self.settings.role:
            case "is_terminal":
                seen: Any = bool(answer)
            case "actions":
                with self.game.blamed():
                    names = {comparable(each): text_of(each) for each in rules.actions(state)}
                seen = _move_names(answer, names)
            case "result":
                with self.game.blamed():
                    right = rules.result(state, move)
                seen = self._difference(rules, answer, right)
            case _:
                seen = answer
        return [seen, None if is_kept else _described(rules, given_state)]

    def _arguments(self, state: Any, move: Any) -> Iterator[Any]:
        for name in self.settings.arguments:
            value = state if name.endswith("state") else move
            if name.startswith("*"):
                with self.game.blamed():
                    parts = list(value)
                yield from parts
            else:
                yield value

    def _difference(self, rules: Game, answer: Any, right: Any) -> list[Any] | None:
        if self.settings.returns == "state":
            return None if _is_same(rules, answer, right) else _described(rules, answer)
        is_right = comparable(answer) == comparable(rules.key(right))
        return None if is_right else [text_of(answer)[:_LONGEST_TEXT], (), None]

    def stand_in(self, own: Any, ask: Ask) -> Callable[..., Any]:
        load = cache(self.game.load)

        def stand_in(*arguments: Any, **named: Any) -> Any:
            rules = load()
            ask("")  # This tells the grader that the stand-in was used.
            if not named:
                with suppress(Exception):
                    return self._by_the_rules(rules, arguments)
            return own(*arguments, **named)  # The course's game has no answer to such a call.

        return stand_in

    def _by_the_rules(self, rules: Game, arguments: Sequence[Any]) -> Any:
        """Raises an exception if the arguments are not those that the task lists."""
        names, given = self.settings.arguments, {}
        sizes = dict.fromkeys(names, 1)
        if "*state" in names:
            sizes["*state"] = len(rules.start)
        if "*move" in names:
            sizes["*move"] += len(arguments) - sum(sizes.values())
        if sum(sizes.values()) != len(arguments):
            raise TypeError(arguments)
        rest = iter(arguments)
        for name in names:
            given[name.lstrip("*")] = (
                tuple(islice(rest, sizes[name])) if "*" in name else next(rest)
            )
        if self.settings.role != "result":
            answer = getattr(rules, self.settings.role)(given["state"])
            return list(answer) if isinstance(answer, Iterator) else answer
        state = rules.result(given["state"], given["move"])
        return state if self.settings.returns == "state" else rules.key(state)

    def _call_text(self, function: str) -> str:
        arguments = (name.replace("move", "the_move") for name in self.settings.arguments)
        return f"{function}({', '.join(arguments)})"

    def call_source(self, case: Case) -> Source:
        return self.source(case, case.visible["moves"])

    def source(self, case: Case, moves: Sequence[str]) -> Source:
        """For `result`, with one call if there is one move, and otherwise a list of them."""
        function = self.task.function if self.builds_class else self.task.callee
        call, imports = self._call_text(function), ["from copy import deepcopy"]
        if self.game.is_literal:
            setup, written = [f"state = {case.expected.state}"], list(moves)
        else:
            imports += [_SUPPORT_IMPORT, *self.game.imports]
            setup = [
                f"game = {self.game.name}()",
                f"state = state_after(game, {case.visible['line']})",
            ]
            written = [f"move_named(game, state, {name!r})" for name in moves]
        setup.append("before = deepcopy(state)")
        if len(written) > 1:
            call = (
                f"[{call} for the_move in [{', '.join(written)}] for state in [deepcopy(before)]]"
            )
        elif written:
            setup.append(f"the_move = {written[0]}")
        return Source(call, setup, imports)


class _Replay:
    """Keeps the states of the latest line of play, since the next one mostly begins alike."""

    def __init__(self, game: GameScript) -> None:
        self.rules, self._by_lookup = game.load(), game.by_lookup
        self._line: list[str] = []
        self._states = [deepcopy(self.rules.start)]

    def after(self, line: Sequence[str]) -> Any:
        while self._line != line[: len(self._line)]:
            del self._line[-1], self._states[-1]
        for name in line[len(self._line) :]:
            state = self._states[-1]
            move = move_named(self.rules, state, name, self._by_lookup)
            self._states.append(self.rules.result(state, move))
            self._line.append(name)
        return self._states[-1]


def _is_same(rules: Game, theirs: Any, state: Any) -> bool:
    """`theirs` can be anything, so the game may well raise an exception on it."""
    try:
        if comparable(rules.key(theirs)) != comparable(rules.key(state)):
            return False
        return rules.is_terminal(state) or rules.to_move(theirs) == rules.to_move(state)
    except Exception:
        return False


def _described(rules: Game, theirs: Any) -> list[Any]:
    """Its text and, as far as the game can tell, its drawing and whose turn it is."""
    board, mover = (), None
    with suppress(Exception):
        board, mover = board_of(rules, theirs), rules.to_move(theirs)  # type: ignore[assignment]
    return [text_of(theirs)[:_LONGEST_TEXT], board, mover]


def _move_names(answer: Any, names: Mapping[Any, str]) -> list[str] | str:
    """The text of an answer that is no collection of moves."""
    if isinstance(answer, str | bytes) or not isinstance(answer, Iterable):
        return text_of(answer)[:_LONGEST_TEXT]
    moves = islice(answer, _MOST_MOVES)
    return [names.get(comparable(move)) or text_of(move)[:_LONGEST_TEXT] for move in moves]
