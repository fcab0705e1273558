"""The `rules` kind of task."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from itertools import zip_longest
from typing import Any

from grader.contract.diagnostics import Shrinker
from grader.contract.kind import Folder, Kind, Materials, public_dice
from grader.contract.models import Model, Models
from grader.core.case import Case, Lookup, Outcome, Run
from grader.core.dice import Dice
from grader.domains.rules.authoring.positions import (
    Explorer,
    Position,
    distinct,
    explorer_of,
    gather_game,
    own_position,
)
from grader.domains.rules.convention import RulesConvention
from grader.domains.rules.judge import Facts, RulesAssessment, RulesCase, RulesJudge, State
from grader.domains.rules.mistakes import MISTAKES
from grader.domains.rules.script import GameFiles
from grader.domains.rules.settings import RulesSettings
from grader.domains.rules.states import text_of

_PLIES_PLAYED_FOR_A_SEED = 1500
# The positions nearest to the start are all tried, so that an example is the shortest game.
_NEAREST = 60
# Of each family: so many at random, and up to so many more that each show something new.
_AT_RANDOM, _MOST_NOVEL = 25, 120
# A trait counts as new until so many of the chosen positions have it.
_TIMES_SHOWN = 2
_MOST_MOVES_TRIED = 8
_CPU_SECONDS = 2.0

# Positions, each with the one that followed it in its game, if any.
_Played = dict[Position, Position | None]

_RULES = {
    "to_move": 'Return `"MAX"` or `"MIN"`, for whoever is to move. Finished games are not tested.',
    "actions": "Return every legal move once, in any order and in any collection. Finished games "
    "are not tested.",
    "result": "Return what the move leads to. Only legal moves are tested.",
    "is_terminal": "Return whether the game is over.",
    "utility": "Return MAX's payoff, whoever is to move. Only finished games are tested.",
    "evaluate": "Return the evaluation for MAX, whoever is to move, and whether or not the game is "
    "over.",
}


class GameRules(Kind[RulesSettings]):
    settings_class = RulesSettings

    def problems(self) -> Iterator[str]:
        settings = self.settings
        wanted = ["move", "state"] if settings.role == "result" else ["state"]
        if sorted(name.lstrip("*") for name in settings.arguments) != wanted:
            names = " and ".join(f'"{name}"' for name in reversed(wanted))
            yield f"for `{settings.role}`, `arguments` must hold {names}, and nothing else"
        if settings.returns != "state" and settings.role != "result":
            yield '`returns` is only for `role = "result"`; remove it'
        if "answer" not in self.task.points:
            yield "give `answer` some points, as a function that does nothing changes nothing"

    def gather(self, folder: Folder) -> Materials:
        return Materials(facts=gather_game(self.settings.game, folder), cpu_seconds=_CPU_SECONDS)

    @property
    def _files(self) -> GameFiles:
        files: GameFiles = self.materials.facts
        return files

    @property
    def explorer(self) -> Explorer:
        return explorer_of(self._files)

    def judge(self) -> RulesJudge:
        return RulesJudge(RulesConvention(self.task, self._files.game), RulesAssessment, MISTAKES)

    def background(self) -> Sequence[str]:
        return (
            "Your function is compared with the course's rules, on positions that legal play "
            "reaches. They include rare ones, and either side may be to move.",
            "Leave your arguments exactly as they were.",
            "A function that always gives the same answer earns nothing.",
        )

    def rules(self) -> Iterator[str]:
        if not self.task.adapter:
            yield _RULES[self.settings.role]

    def stand_in(self) -> Lookup:
        return Lookup({"": True})

    @property
    def uses_stand_ins(self) -> bool:
        return self.settings.follow_through

    def shrinker(self) -> Shrinker[RulesCase]:
        return _ShorterGames(self)

    def models(self) -> Models[RulesSettings]:
        return _RulesModels(self)

    def public_cases(self, dice: Dice) -> list[RulesCase]:
        nearest = dict.fromkeys(filter(self.is_tested, _nearest(self.explorer.start)))
        return self._cases_on(nearest | self._chosen(self.explorer.public_games, dice), dice)

    def cases(self, dice: Dice) -> list[RulesCase]:
        games = self.explorer.games(dice, _PLIES_PLAYED_FOR_A_SEED)
        return self._cases_on(self._chosen(games, dice), dice)

    def probes(self, public_cases: Sequence[RulesCase]) -> Sequence[RulesCase]:
        return public_cases

    def own_case(self, written: Mapping[str, Any], family: str) -> RulesCase:
        position = own_position(self.explorer, written, ["tried"])
        if not self.is_tested(position):
            state = "over" if position.is_over else "not over"
            raise ValueError(f"`{self.settings.role}` is not tested here, as the game is {state}")
        return self.case(position, family, list(position.moves))

    def is_tested(self, position: Position) -> bool:
        if self.settings.role in ("is_terminal", "evaluate"):
            return True
        return position.is_over == (self.settings.role == "utility")

    def case(self, position: Position, family: str, moves: Sequence[str]) -> RulesCase:
        tried = list(moves) if self.settings.role == "result" else []
        passes = self.settings.role in ("actions", "is_terminal") and _is_a_pass(position)
        answer = self._answer(position, tried)
        facts = Facts(text_of(position.state), position.board, position.mover, answer, passes)
        return Case(family, {"line": list(position.line), "moves": tried}, expected=facts)

    def _answer(self, position: Position, tried: Sequence[str]) -> Any:
        match self.settings.role:
            case "to_move":
                return position.mover
            case "actions":
                return list(position.moves)
            case "is_terminal":
                return position.is_over
            case "utility":
                return position.utility
            case "evaluate":
                return position.evaluation()
        by_key = self.settings.returns == "key"
        return {
            child.move: State(
                child.key_text if by_key else text_of(child.state), child.board, child.mover
            )
            for child in map(position.child, tried)
        }

    def _cases_on(self, chosen: _Played, dice: Dice) -> list[RulesCase]:
        """In the order of their moves, so that the child replays each game once."""
        cases = []
        for position in sorted(distinct(chosen), key=lambda each: each.line):
            following = chosen[position]
            moves = [following.move] if following else []
            moves += dice.shuffled(sorted(position.moves.keys() - moves))
            family = self._family(position, following)
            cases.append(self.case(position, family, sorted(moves[:_MOST_MOVES_TRIED])))
        return sorted(cases, key=lambda case: case.family)

    @cached_property
    def _usual_length(self) -> float:
        games = self.explorer.public_games
        return sum(map(len, games)) / len(games)

    def _family(self, position: Position, following: Position | None) -> str:
        if position.is_over:
            if self.settings.role != "utility":
                return "finished games"
            return f"games that end at {position.mover}'s turn"
        neighbour = following if self.settings.role == "result" else position.parent
        moves_again = neighbour and not neighbour.is_over and neighbour.mover == position.mover
        if moves_again or _is_a_pass(position):
            return "passes and repeated turns"
        if self.settings.role == "is_terminal":
            return "unfinished games"
        stage = 3 * position.ply // self._usual_length
        return "openings" if stage < 1 else "middle games" if stage < 2 else "endings"

    def _chosen(self, games: Iterable[Sequence[Position]], dice: Dice) -> _Played:
        """Random play seldom meets an edge or a full board, so whatever is rare is kept."""
        played = {
            each: following for game in games for each, following in zip_longest(game, game[1:])
        }
        at_random, novel, shown = Counter[str](), Counter[str](), Counter[Hashable]()
        chosen = {}
        for position in dice.shuffled(distinct(filter(self.is_tested, played))):
            following = played[position]
            family, traits = self._family(position, following), list(_traits(position, following))
            is_novel = position.is_over or any(shown[each] < _TIMES_SHOWN for each in traits)
            if at_random[family] < _AT_RANDOM:
                at_random[family] += 1
            elif is_novel and novel[family] < _MOST_NOVEL:
                novel[family] += 1
            else:
                continue
            chosen[position] = following
            shown.update(traits)
        return chosen


def _nearest(start: Position) -> list[Position]:
    found = [start]
    for position in found:
        if len(found) >= _NEAREST:
            break
        found += position.children
    return found[:_NEAREST]


def _is_a_pass(position: Position) -> bool:
    if len(position.moves) != 1:
        return False
    child = position.child(*position.moves)
    return bool(position.board) and child.board == position.board


def _traits(position: Position, following: Position | None) -> Iterator[Hashable]:
    """What a position, and the move that was played there, can have that is rare."""
    yield "moves", len(position.moves)
    yield "ply", position.ply
    yield from (("legal", name, position.mover) for name in position.moves)
    if following:
        rows = zip(position.board, following.board, strict=False)
        changed = sum(old != new for pair in rows for old, new in zip(*pair, strict=False))
        yield "cells changed", changed, following.is_over
        yield "played", following.move, position.mover


class _ShorterGames(Shrinker[RulesCase]):
    def __init__(self, kind: GameRules) -> None:
        self._kind = kind

    def size(self, case: RulesCase) -> Any:
        return len(case.visible["line"]), len(case.visible["moves"]), case.visible["line"]

    def simpler(self, case: RulesCase) -> Iterator[RulesCase]:
        """Tries each beginning of the game, and then leaving out one move or two."""
        line, kind = case.visible["line"], self._kind
        beginnings = [line[:length] for length in range(len(line))]
        gaps = [line[:at] + line[at + gap :] for gap in (2, 1) for at in range(len(line) - gap)]
        apart = [
            line[:first] + line[first + 1 : second] + line[second + 1 :]
            for first in range(len(line))
            for second in range(first + 2, min(first + 8, len(line)))
        ]
        for shorter in (*beginnings, *gaps, *apart):
            if (position := kind.explorer.follow(shorter)) and kind.is_tested(position):
                yield kind.case(position, case.family, list(position.moves))
        if len(case.visible["moves"]) > 1 and (position := kind.explorer.follow(line)):
            for move in case.visible["moves"]:
                yield kind.case(position, case.family, [move])


# From the facts about a position and the move that is tried, what the child would report.
_Reporter = Callable[[Facts, str], Any]


def _other_turn(facts: Facts, move: str) -> Any:
    text, board, mover = facts.answer[move]
    return [text, list(map(list, board)), "MIN" if mover == "MAX" else "MAX"]


_WRONG: Mapping[str, Mapping[str, _Reporter]] = {
    "actions": {
        "no-pass": lambda facts, _: [] if facts.passes else facts.answer,
        "misses-moves": lambda facts, _: facts.answer[:2],
        "repeats-moves": lambda facts, _: facts.answer + facts.answer[1:2],
    },
    "result": {"wrong-turn": _other_turn},
    "is_terminal": {
        "pass-ends-game": lambda facts, _: facts.answer or facts.passes,
        "misses-an-ending": lambda facts, _: facts.answer and facts.mover == "MAX",
    },
    "utility": {
        "utility-sign": lambda facts, _: -facts.answer,
        "movers-point-of-view": lambda facts, _: facts.answer * (1 if facts.mover == "MAX" else -1),
    },
}


class _RulesModels(Models[RulesSettings]):
    """They serve `verify` alone. A mistake is named by its predicate, whatever its form."""

    def __init__(self, kind: GameRules) -> None:
        super().__init__(kind.task)
        self._kind = kind

    def right(self) -> Sequence[Model]:
        return [Model("the course's rules", partial(self._run, self._right, False))]

    def wrong(self) -> Sequence[Model]:
        """Only those that the game leaves room for."""
        reporters = _WRONG.get(self.settings.role, {})
        models = [Model(name, partial(self._run, each, False)) for name, each in reporters.items()]
        models.append(Model("changes-its-argument", partial(self._run, self._right, True)))
        judge, cases = self._kind.judge(), self._kind.public_cases(public_dice(self.task))
        return [
            model
            for model in models
            if judge.recognise(judge.assess_all(cases, list(map(model.run, cases)))) == model.name
        ]

    def _right(self, facts: Facts, move: str) -> Any:
        return None if move else facts.answer

    def _run(self, reporter: _Reporter, changes: bool, case: Case) -> Run:
        changed: Any = ["", [], None] if changes else None
        moves = case.visible["moves"] or [""]
        return Run(Outcome.RETURNED, [[reporter(case.expected, move), changed] for move in moves])
