"""Mistakes that only some ways of presenting a game leave room for."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from math import inf
from typing import Any

from reference.chance import WeightedTreeGame
from reference.game import Game, Move, State
from reference.mistakes import choosing, depth
from reference.mistakes.engine import Node, Rules, Style, search
from reference.mistakes.trees import Form, Mistake


class OutOfTurn(ValueError):
    """An agent was made to move when it was another's turn."""


class RoundNotOver(OutOfTurn):
    """Agent 0 was made to move before the last of the others had."""


class RoundsGame(WeightedTreeGame):
    """Agents move in turn, from agent 0. `claims` gives the agent that the search moves at a
    ply, and the game refuses a wrong one."""

    def __init__(self, *tables: Any, plies: Sequence[int], agents: int) -> None:
        super().__init__(*tables)
        self.plies, self.agents = plies, agents
        self.claims: Callable[[int], int] = lambda ply: ply % agents

    def result(self, state: int, move: Move) -> int:
        ply = self.plies[state]
        claimed, due = self.claims(ply), ply % self.agents
        if claimed != due:
            raise RoundNotOver if claimed == 0 and due > 1 else OutOfTurn
        return super().result(state, move)


class MoversPayoff(Rules):
    """`utility(state, game.to_move(state))`, where the root's player was meant."""

    def leaf_value(self, game: Game, node: Node) -> float:
        value = super().leaf_value(game, node)
        return value if game.to_move(node.state) == self.player else -value

    def root_maximises(self, game: Game, state: State) -> bool:
        self.player = game.to_move(state)
        return super().root_maximises(game, state)


class CutsOnEquality(Rules):
    def reaches(self, larger: float, smaller: float) -> bool:
        return larger >= smaller


class NeverCutsOnEquality(Rules):
    def reaches(self, larger: float, smaller: float) -> bool:
        return larger > smaller


def _everywhere(rules: Callable[..., Rules], *arguments: Any) -> Form:
    return lambda game, state, limit, style: search(
        game, state, limit, rules(style, *arguments), lambda node: True
    )


PLAYERS_PAYOFF = Mistake("utility-for-wrong-player", [_everywhere(MoversPayoff)])
# For games whose values stay below 9999, which is therefore a sound infinity.
SMALL_SENTINEL = Mistake(
    "sentinel-too-small", [_everywhere(choosing.StartsAt, size) for size in (999, 1000)]
)
# Each is right, unless the assignment asks for the other.
TIE_RULES = [
    Mistake("cuts-on-equality", [_everywhere(CutsOnEquality)], "ties-kept"),
    Mistake("no-cut-on-equality", [_everywhere(NeverCutsOnEquality)], "ties-pruned"),
]
NO_TERMINAL_TEST = Mistake("no-terminal-test", [_everywhere(depth.NoTerminalTest)])


def in_rounds(right: Form) -> list[Mistake]:
    """Ways of miscounting rounds and agents, around a search that is otherwise `right`."""

    def looking(plies: Callable[[int, int], float]) -> Form:
        def run(game: Any, state: State, limit: float, style: Style) -> Any:
            return right(game, state, plies(int(limit) // game.agents, game.agents), style)

        return run

    def moving(
        claims: Callable[[int, int], int],
        plies: Callable[[int, int], float],
        game: Any,
        *rest: Any,
    ) -> Any:
        game.claims = lambda ply: claims(ply, game.agents)
        return looking(plies)(game, *rest)

    return [
        Mistake(
            "depth-off-by-one",
            [
                looking(lambda rounds, agents: (rounds + 1) * agents),
                looking(lambda rounds, agents: (rounds - 1) * agents),
                looking(lambda rounds, agents: (rounds - 1) * agents or 1),
                looking(lambda rounds, agents: (rounds - 1) * agents or inf),
                looking(lambda rounds, agents: (rounds - 1) * agents + 1),
                looking(lambda rounds, agents: rounds * agents + 1),
                looking(lambda rounds, agents: rounds * agents - 1),
            ],
        ),
        Mistake(
            "depth-in-rounds",
            [
                looking(lambda rounds, agents: rounds),
                looking(lambda rounds, agents: rounds + 1),
                looking(lambda rounds, agents: 2 * rounds),
                # The depth falls after every move but agent 0's.
                looking(lambda rounds, agents: rounds + 1 + (rounds - 1) // (agents - 1)),
            ],
        ),
        Mistake("depth-ignored", [looking(lambda rounds, agents: inf)]),
        Mistake(
            "skips-an-agent",
            [partial(moving, lambda ply, agents: ply % 2, lambda rounds, agents: 2 * rounds)],
        ),
        Mistake(
            "wrong-agent",
            [partial(moving, lambda ply, agents: min(ply % agents, 1), int.__mul__)],
        ),
    ]
