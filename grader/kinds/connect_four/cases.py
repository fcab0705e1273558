"""Making Connect Four cases. The criteria that a task gives points to choose what it asks."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

from pydantic import model_validator

from grader.assignment.settings import TaskSettings
from grader.dice import Dice
from grader.kinds.connect_four import chances, matches, positions, values
from grader.kinds.connect_four.driver import answer
from grader.kinds.connect_four.game import LINES, WIN, Game
from grader.kinds.connect_four.judge import Bar
from grader.kinds.connect_four.match import COLUMN_WEIGHTS, RANDOM_OPENING_MOVES, Evaluation
from grader.kinds.judge import Judge
from grader.kinds.maker import Maker, Model
from grader.suite import Case, Outcome, Run
from grader.text import number
from reference.evaluations import SENSIBLE
from reference.mistakes.evaluations import MISTAKES

# The bars in chances.py and matches.py are set for these numbers of cases.
PAIRS = 240
GAMES = {"random": 12, "greedy": 12, "linear": 64}
TIMED_POSITIONS = 400

_QUESTIONS = (("utility", "bounds"), ("speed",), ("chances",), tuple(GAMES))
_DIRECTIONS = {(0, 1): "rows", (1, 0): "columns", (1, 1): "diagonals", (1, -1): "diagonals"}
_CAUGHT_BY = {
    "ignores-finished-games": {"utility"},
    "sign-flipped": {"utility", "chances", "linear"},
    "movers-point-of-view": {"utility", "chances"},
    "constant-evaluation": {"chances", "linear"},
    "random-evaluation": {"chances", "linear"},
}
_OPPONENTS = {
    "random": "plays at random",
    "greedy": "wins at once if it can, and otherwise plays at random",
    "linear": "searches as you do, and evaluates by X's lead in discs in each column, weighted "
    + ", ".join(map(str, COLUMN_WEIGHTS)),
}


class ConnectFourSettings(TaskSettings):
    criteria = tuple(criterion for question in _QUESTIONS for criterion in question)

    @model_validator(mode="after")
    def _one_question(self) -> ConnectFourSettings:
        if not any(set(self.points) <= set(question) for question in _QUESTIONS):
            groups = "; ".join(", ".join(f"`{name}`" for name in each) for each in _QUESTIONS)
            raise ValueError(
                f"give points within one of these groups, with a task for each: {groups}"
            )
        return self


def _values_case(family: str, criterion: str, *moves: str) -> Case:
    game = Game()
    utility = game.utility(game.after(moves[0])) if criterion == "utility" else None
    return Case(family, {"positions": list(moves)}, expected=values.Expected(criterion, utility))


def _finished(dice: Dice) -> Iterator[Case]:
    for line in LINES:
        family = _DIRECTIONS[line[1][0] - line[0][0], line[1][1] - line[0][1]]
        for winner in "XO":
            yield _values_case(family, "utility", positions.won_along(dice, line, winner))
    for won in (False, False, False, True, True):
        yield _values_case("full boards", "utility", positions.full_board(dice, won=won))


def _unfinished(dice: Dice) -> Iterator[Case]:
    for discs in [*range(42), *range(42)]:
        yield _values_case("unfinished games", "bounds", positions.unfinished(dice, discs))


def _timed(dice: Dice) -> Iterator[Case]:
    moves = [positions.unfinished(dice, dice.between(4, 30)) for _ in range(TIMED_POSITIONS)]
    yield _values_case("many positions", "speed", *moves)


def _pairs(dice: Dice) -> Iterator[Case]:
    for pair in positions.solved_pairs(dice, PAIRS):
        first, second = dice.shuffled([won.moves for won in pair])
        visible = {"positions": [first, second, first]}
        yield Case("solved positions", visible, expected=chances.Expected(*pair))


def _games(opponent: str, dice: Dice) -> Iterator[Case]:
    for _ in range(GAMES[opponent] // 2):
        seed = dice.between(0, 999_999_999)
        for side in ("MAX", "MIN"):
            yield Case(f"{opponent} player", {"side": side, "opponent": opponent, "seed": seed})


_CASES: dict[str, Callable[[Dice], Iterator[Case]]] = {
    "utility": _finished,
    "bounds": _unfinished,
    "speed": _timed,
    "chances": _pairs,
    **{opponent: partial(_games, opponent) for opponent in GAMES},
}


class ConnectFourMaker(Maker):
    settings = ConnectFourSettings

    def judge(self) -> Judge:
        if "chances" in self.task.points:
            return chances.ChancesJudge(self.task)
        playing = not GAMES.keys().isdisjoint(self.task.points)
        return matches.MatchJudge(self.task) if playing else values.ValuesJudge(self.task)

    def cases(self, dice: Dice) -> list[Case]:
        return [case for name in self.task.points for case in _CASES[name](dice.split(name))]

    def rules(self) -> Sequence[str]:
        milliseconds = round(1000 * self.task.limits.cpu_seconds / TIMED_POSITIONS, 2)
        own = {
            "utility": f"**Utility.** A finished game is worth exactly its utility: {WIN:,} if X "
            f"has won, {-WIN:,} if O has, and 0 for a draw. The last disc can win.",
            "bounds": "**Bounds.** Any other position is worth strictly less than a win for X, "
            "and strictly more than a win for O.",
            "speed": f"**Speed.** {TIMED_POSITIONS} positions count as one call and share its "
            f"time limit, which leaves {number(milliseconds)} ms for each.",
            "chances": f"**Chances.** You rate {PAIRS} pairs of positions, of "
            f"{positions.SOLVED_DISCS[0]} to {positions.SOLVED_DISCS[-1]} discs and with the same "
            f"side to move. X can force a win within {chances.PROOF_TURNS} turns in one, and O in "
            "the other. A pair is right if the first rates higher, and half right if they tie. "
            + _bar_rule(chances.BAR),
            **{
                name: f"**{name.title()}.** {count} games against a player that "
                f"{_OPPONENTS[name]}. {_bar_rule(matches.BARS[name])}"
                for name, count in GAMES.items()
            },
        }
        rules = [
            "Return a number that is higher the better the position is for X, whoever is to move."
        ]
        if not GAMES.keys().isdisjoint(self.task.points):
            rules.append(
                "The search in `match.py` plays for you, as X in half of the games and as O in the "
                "rest. It looks two plies ahead, sees finished games for itself, and breaks ties "
                f"by the game's seed, which also picks the first {RANDOM_OPENING_MOVES} moves. A "
                "draw is half a win. A whole game counts as one call."
            )
        return [*rules, *(own[criterion] for criterion in self.task.points)]

    def right_styles(self) -> Sequence[Model]:
        return [Model(name, partial(_run, evaluate)) for name, evaluate in SENSIBLE.items()]

    def mistakes(self) -> Sequence[Model]:
        return [
            Model(name, partial(_run_afresh, make))
            for name, make in MISTAKES.items()
            if not _CAUGHT_BY[name].isdisjoint(self.task.points)
        ]

    def size(self, case: Case) -> Any:
        return sum(map(len, case.visible.get("positions", ())))

    def probes(self, public_cases: Sequence[Case]) -> Sequence[Case]:
        """A game is slow, so only a few against each opponent."""
        if "positions" in public_cases[0].visible:
            return public_cases
        families = dict.fromkeys(case.family for case in public_cases)
        return [c for name in families for c in [c for c in public_cases if c.family == name][:6]]


def _bar_rule(bar: Bar) -> str:
    return (
        f"You need not get them all: {bar.full:.0%} earns full marks. Less earns up to half, "
        f"falling to nothing at {bar.nothing:.0%}."
    )


def _run(evaluate: Evaluation, case: Case) -> Run:
    return Run(Outcome.RETURNED, answer(evaluate, case.visible))


def _run_afresh(make: Callable[[str], Evaluation], case: Case) -> Run:
    return _run(make(repr(case.visible)), case)


MAKER = ConnectFourMaker
