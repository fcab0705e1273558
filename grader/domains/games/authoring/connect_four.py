"""Making Connect Four cases. The criteria that a task gives points to choose what it asks."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from grader.contract.domain import Domain
from grader.contract.models import Model
from grader.core.case import Case, Outcome, Run
from grader.core.dice import Dice
from grader.core.scoring import Share
from grader.core.text import number
from grader.domains.games.authoring import connect_four_positions as positions
from grader.domains.games.connect_four import matches, ranking, values
from grader.domains.games.connect_four.judge import EvaluationJudge
from grader.domains.games.conventions.evaluation import EvaluationConvention
from grader.domains.games.settings import ConnectFourSettings
from grader.domains.games.worlds.connect_four import LINES, WIN, Game
from grader.domains.games.worlds.match import COLUMN_WEIGHTS, RANDOM_OPENING_MOVES, Evaluation
from grader.sandbox.child.world import World
from reference.evaluations import SENSIBLE
from reference.mistakes.evaluations import MISTAKES
from reference.programs import program

# The bars in ranking.py and matches.py are set for these numbers of cases.
PAIRS = 240
GAMES = {"random": 12, "greedy": 12, "linear": 64}
TIMED_POSITIONS = 400
# It is odd, so that the public cases have wins for both sides.
_PUBLIC_STRIDE = 3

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
        yield _pair_case("solved positions", ranking.Expected(*pair), dice)


def _pair_case(family: str, pair: ranking.Expected, dice: Dice) -> Case:
    first, second = dice.shuffled([won.moves for won in pair])
    return Case(family, {"positions": [first, second, first]}, expected=pair)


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


class ConnectFour(Domain[ConnectFourSettings]):
    settings_class = ConnectFourSettings

    def problems(self) -> Iterator[str]:
        if not any(set(self.task.points) <= set(question) for question in _QUESTIONS):
            groups = "; ".join(", ".join(f"`{name}`" for name in each) for each in _QUESTIONS)
            yield f"give points within one of these groups, with a task for each: {groups}"

    def judge(self) -> EvaluationJudge:
        convention = EvaluationConvention(self.task)
        if "chances" in self.task.points:
            return ranking.RankingJudge(convention)
        playing = not GAMES.keys().isdisjoint(self.task.points)
        return matches.MatchJudge(convention) if playing else values.ValuesJudge(convention)

    def cases(self, dice: Dice) -> list[Case]:
        return [case for name in self.task.points for case in _CASES[name](dice.split(name))]

    def public_cases(self, dice: Dice) -> list[Case]:
        cases = self.cases(dice)
        return cases[::_PUBLIC_STRIDE] if self.task.points.keys() & _QUESTIONS[0] else cases

    def graded_cases(self, dice: Dice, public: Sequence[Case]) -> list[Case]:
        """Pairs and games measure a rate, which a table of the public answers would lift."""
        is_a_rate = self.task.points.keys() & {"chances", *GAMES}
        return self.cases(dice) if is_a_rate else super().graded_cases(dice, public)

    def own_case(self, written: Mapping[str, Any], family: str) -> Case:
        """A pair or a game joins the generated family, as a sound evaluation may lose any one."""
        points = self.task.points
        match dict(written):
            case {"moves": moves, **rest} if not rest and {"utility", "bounds"} & {*points}:
                positions.played(moves)
                criterion = "utility" if Game().is_terminal(Game().after(moves)) else "bounds"
                if criterion not in points:
                    raise ValueError(f"this position tests `{criterion}`, which has no points here")
                return _values_case(family, criterion, moves)
            case {"x_wins": x, "o_wins": o, **rest} if not rest and "chances" in points:
                pair = ranking.Expected(positions.won_by("X", x), positions.won_by("O", o))
                return _pair_case("solved positions", pair, Dice(x + o))
            case {"side": "MAX" | "MIN", "opponent": str(name), "seed": int(), **rest} if (
                not rest and name in GAMES.keys() & points
            ):
                return Case(f"{name} player", dict(written))
        raise ValueError(
            "give `moves` for `utility` and `bounds`, `x_wins` and `o_wins` for `chances`, or "
            "`side`, `opponent` and `seed` for a match; `speed` takes none"
        )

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
            f"side to move. X can force a win within {ranking.PROOF_TURNS} turns in one, and O in "
            "the other. A pair is right if the first rates higher, and half right if they tie. "
            + _bar_rule(ranking.BAR),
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

    def right_program(self) -> str:
        return program("connect_four")

    def right_styles(self) -> Sequence[Model]:
        return [Model(name, partial(self._run, evaluate)) for name, evaluate in SENSIBLE.items()]

    def mistakes(self) -> Sequence[Model]:
        return [
            Model(name, partial(self._run_afresh, make))
            for name, make in MISTAKES.items()
            if not _CAUGHT_BY[name].isdisjoint(self.task.points)
        ]

    def size(self, case: Case) -> Any:
        return sum(map(len, case.visible.get("positions", ())))

    def probes_in(self, family: Sequence[Case]) -> Sequence[Case]:
        """A game is slow, so only a few against each opponent."""
        return family if "positions" in family[0].visible else family[:6]

    def _run(self, evaluate: Evaluation, case: Case) -> Run:
        raw = EvaluationConvention(self.task).call(evaluate, World(None, case.visible))
        return Run(Outcome.RETURNED, raw)

    def _run_afresh(self, make: Callable[[str], Evaluation], case: Case) -> Run:
        """A model that plays at random is made anew for each case, so that it repeats."""
        return self._run(make(repr(case.visible)), case)


def _bar_rule(bar: Share) -> str:
    return (
        f"You need not get them all: {bar.full:.0%} earns full marks. Less earns up to half, "
        f"falling to nothing at {bar.nothing:.0%}."
    )
