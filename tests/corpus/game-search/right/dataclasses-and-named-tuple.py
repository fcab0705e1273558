from __future__ import annotations

import enum
import math
from dataclasses import dataclass, field
from typing import Any, NamedTuple


class Player(enum.Enum):
    MAX = 1
    MIN = -1


class Decision(NamedTuple):
    value: float
    move: str | None = None


@dataclass
class Agent:
    game: Any
    horizon: float = math.inf
    prunes: bool = True
    path: list[str] = field(default_factory=list)

    def decide(self, state: Any, alpha: float = -math.inf, beta: float = math.inf) -> Decision:
        if len(self.path) >= self.horizon or self.game.is_terminal(state):
            return Decision(self.game.evaluate(state))
        player = Player[self.game.to_move(state)]
        best = Decision(-player.value * math.inf)
        for move in self.game.actions(state):
            self.path.append(move)
            reply = self.decide(self.game.result(state, move), alpha, beta)
            self.path.pop()
            if player.value * reply.value > player.value * best.value:
                best = reply._replace(move=move)
            match player:
                case Player.MAX:
                    alpha = max(alpha, best.value)
                case Player.MIN:
                    beta = min(beta, best.value)
            if self.prunes and alpha >= beta:
                break
        return best


def minimax(game, state) -> Decision:
    return Agent(game, prunes=False).decide(state)


def alphabeta(game, state) -> Decision:
    return Agent(game).decide(state)


def alphabeta_cutoff(game, state, depth) -> Decision:
    return Agent(game, horizon=depth).decide(state)
