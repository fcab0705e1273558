"""Calling an agent for the referee: once to take its seat, and then once for each move."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from time import process_time
from typing import Any, TypeVar

from grader.contract.convention import Convention, Source
from grader.core.tasks import Task
from grader.core.text import number
from grader.domains.agents import world as replaying
from grader.domains.agents.settings import AgentSettings
from grader.domains.agents.world import Play, Seat
from grader.domains.rules.script import GameScript
from grader.domains.rules.states import text_of
from grader.sandbox.child.world import World

S = TypeVar("S")

# What the referee asks, and the answers other than the name of a legal move.
SIT, MOVE = "sit", "move"
ILLEGAL, OVERRAN = "illegal", "overran"
_LONGEST_TEXT, _LONGEST_ANSWER = 200, 4


class PlayerConvention(Convention[S], ABC):
    """Keeps its own copy of the game in the child, and is told only the moves."""

    def __init__(self, task: Task[S], game: GameScript) -> None:
        super().__init__(task)
        self.game = game

    @property
    def about_the_clock(self) -> str:
        return f"A move may take {number(self.task.limits.cpu_seconds)} s of CPU time."

    @abstractmethod
    def sit(self, named: Any, world: World, play: Play) -> tuple[Seat, Callable[..., Any]]:
        """A seat, and the agent to ask there. `named` is what the task's `function` names."""

    @abstractmethod
    def move_source(self, side: str, seed: int, names: Sequence[str], played: str = "") -> Source:
        """A snippet that asks for the move after `names`, where it was `played` if that is legal.
        Its `answer` is then checked by `is_none_of`."""

    @abstractmethod
    def is_none_of(self, names: Sequence[str]) -> str:
        """For a snippet: a check that the answer is a legal move, and not one of these."""

    def call(self, function: Any, world: World) -> Any:
        if world.visible[0] == SIT:
            with self.game.blamed():
                play = Play(self.game.load(), self.game.by_lookup)
            self._seat, self._agent = self.sit(function, world, play)
            return None
        _, made, legal = world.visible
        play = self._seat.play
        with self.game.blamed():
            for name in made:
                play.make(name)
        started = process_time()
        move = self._seat.ask(self._agent)
        # On Windows no timer ends a call, and the grader's own watch is less exact than this.
        if process_time() - started > self.task.limits.cpu_seconds:
            return [OVERRAN]
        if (text := text_of(move)) in legal:
            return text
        return play.name_of(move) or [ILLEGAL, text[:_LONGEST_TEXT], _holds_a_move(play, move)]


def _holds_a_move(play: Play, answer: Any) -> bool:
    is_short = isinstance(answer, list | tuple) and len(answer) <= _LONGEST_ANSWER
    return is_short and any(play.name_of(part) for part in answer)


class AgentConvention(PlayerConvention[AgentSettings]):
    builds_class = True
    support: Mapping[str, str] = {"grader_agent.py": replaying.__name__}

    @property
    def scripts(self) -> Mapping[str, str]:
        return {**super().scripts, **self.game.script.files}

    @property
    def about_the_clock(self) -> str:
        return (
            f"A move may take {number(self.settings.move_seconds)} s of CPU time, and is stopped "
            f"at {number(self.task.limits.cpu_seconds)} s."
        )

    def sit(self, named: Any, world: World, play: Play) -> tuple[Seat, Callable[..., Any]]:
        _, side, seed = world.visible
        settings = self.settings
        seat = Seat(play, side, settings.arguments, settings.move_seconds, seed)
        if self.method:
            named = getattr(named(*seat.values(settings.built_with)), self.method)
        return seat, world.adapt(named)

    def move_source(self, side: str, seed: int, names: Sequence[str], played: str = "") -> Source:
        task, settings, agent = self.task, self.settings, self.task.function
        if self.method:
            built_with = f"*seat.values({list(settings.built_with)})" if settings.built_with else ""
            agent = f"{task.defined_name}({built_with}).{self.method}"
        seat = f"{side!r}, {list(settings.arguments)}, {settings.move_seconds}, {seed}"
        imports = ["import random", "from grader_agent import Play, Seat, offer_game_class"]
        setup = [
            f"play = Play({self.game.name}())",
            f"seat = Seat(play, {seat})",
            f"random.seed({seed})",
            f"agent = {task.adapted(agent)}",
            f"seat.follow(agent, {list(names)}, {settings.opening_plies})",
        ]
        return Source("seat.ask(agent)", setup, [*imports, *self.game.imports])

    def is_none_of(self, names: Sequence[str]) -> str:
        if not names:
            return "play.name_of(answer) in play.legal"
        return f"play.name_of(answer) in play.legal.keys() - {list(names)}"
