"""Connect Four for the referee: the game and the opponents are the files that students have."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from importlib.resources import files
from typing import Any

from grader.core.case import Outcome, Run
from grader.core.tasks import Script, Task
from grader.core.text import percent
from grader.domains.agents.authoring.matches import about_the_self_check, match_rules
from grader.domains.agents.referee import Opponent, Rules
from grader.domains.games.connect_four.convention import SearcherConvention
from grader.domains.games.connect_four.judge import WORTHLESS_SHARE
from grader.domains.games.settings import ConnectFourSettings
from grader.domains.games.worlds.match import COLUMN_WEIGHTS, RANDOM_OPENING_MOVES, Evaluation
from grader.domains.rules.script import GameFiles, GameScript
from grader.sandbox.child.world import World

_GAME = """\
import game
from grader.custom import Game

class ConnectFour(game.Game, Game):
    def draw(self, state):
        return state
"""
_OPPONENTS = """\
from match import OPPONENTS

random, greedy, linear = OPPONENTS.values()
"""
_SHARES = {"random": 0.5, "greedy": 0.5, "linear": 0.4}
_DESCRIPTIONS = {
    "random": "plays at random",
    "greedy": "wins at once if it can, and otherwise plays at random",
    "linear": "searches as you do, and evaluates by X's lead in discs in each column, weighted "
    + ", ".join(map(str, COLUMN_WEIGHTS)),
}


def _source(world: str) -> str:
    return files("grader.domains.games.worlds").joinpath(world).read_text("utf-8")


_GAME_SCRIPT = GameScript(
    Script("rules.py", _GAME, {"game.py": _source("connect_four.py")}), by_lookup=False
)
_OPPONENTS_SCRIPT = Script("opponents.py", _OPPONENTS, {"match.py": _source("match.py")})
RULES = Rules(GameFiles(_GAME_SCRIPT, {}), RANDOM_OPENING_MOVES)
OPPONENTS = {name: Opponent(name, _SHARES[name], _OPPONENTS_SCRIPT, name) for name in _SHARES}


def plays_games(task: Task[ConnectFourSettings]) -> bool:
    return not OPPONENTS.keys().isdisjoint(task.points)


def searcher_convention(task: Task[ConnectFourSettings]) -> SearcherConvention:
    return SearcherConvention(task, _GAME_SCRIPT)


def rules_of_matches(opponents: Iterable[str]) -> Iterator[str]:
    yield (
        "The search in `match.py` plays for you. It looks two plies ahead, sees finished games for "
        "itself, and breaks ties at random. One move, with at most 49 evaluations, is one call."
    )
    yield from match_rules(
        RULES, f"A lower share earns up to half, falling to nothing at {percent(WORTHLESS_SHARE)}."
    )
    for name in opponents:
        share = percent(_SHARES[name])
        yield f"**{name}** {_DESCRIPTIONS[name]}. Full marks need a share of {share}."
    yield about_the_self_check([])


class ModelCalls:
    """Plays with a model's evaluation, in the grader's own process."""

    def __init__(self, convention: SearcherConvention, evaluate: Evaluation) -> None:
        self._convention, self._evaluate = convention, evaluate

    def begin(self, visible: Any, seed: int) -> Run:
        return self.call(visible)

    def restart(self) -> None:
        """A model keeps nothing between calls."""

    def call(self, visible: Any) -> Run:
        return Run(Outcome.RETURNED, self._convention.call(self._evaluate, World(None, visible)))
