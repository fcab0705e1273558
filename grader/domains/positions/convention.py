"""Calling a search on a real state of the course's game, with the grader's evaluation."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, suppress
from functools import cached_property
from math import isinf
from numbers import Number
from typing import Any

from grader.contract.convention import Source
from grader.core.case import Case
from grader.core.tasks import Task
from grader.domains.positions import world as replaying
from grader.domains.positions.settings import PositionSettings
from grader.domains.positions.tree import (
    ELSEWHERE,
    FINISHED_BELOW,
    MOST_PLIES_BELOW,
    PositionTree,
    Shape,
)
from grader.domains.positions.world import OutOfTime, Position
from grader.domains.rules.interface import Game
from grader.domains.rules.script import GameScript
from grader.domains.rules.states import comparable, text_of
from grader.domains.trees.conventions.base import HINTS_WITHOUT_A_GAME, Answer, TreeConvention
from grader.domains.trees.shape import Expected, Tree
from grader.domains.trees.worlds.notation import MIN, label
from grader.sandbox.child.world import World

# To tell how far below the limit a position lies, at most this many more are made.
_MOST_POSITIONS_BELOW = 400


class PositionConvention(TreeConvention):
    """`evaluation` has the functions to replace, each as "module:name"."""

    settings: PositionSettings
    support: Mapping[str, str] = {"grader_position.py": replaying.__name__}
    inputs: Mapping[str, str] = {
        "game": "game",
        "state": "state",
        "depth": "{depth}",
        "cutoff_test": "lambda state, depth: depth >= {depth} or game.is_terminal(state)",
        "eval_fn": "position.eval_fn",
        "time_left": "position.time_left",
        **TreeConvention.inputs,
    }
    excludes = ("chance", "deals", "shared_states")
    hints: Mapping[str, str] = {
        **HINTS_WITHOUT_A_GAME,
        "negamax-sign": "Whose payoff does the evaluation give? Whose does each of your calls "
        "return, at a leaf and above it?",
    }
    reads_in_a_snippet, opened_in_a_snippet = "position.read", "position.opened"
    move_in_a_snippet = "position.name_of({})"
    what_is_free = (
        "Evaluating a position above the depth limit is free, and so is reading a leaf again. But "
        "evaluating a leaf reads it, even to print it."
    )

    def __init__(self, task: Task[Any], game: GameScript, evaluation: Sequence[str] = ()) -> None:
        super().__init__(task)
        self.game, self.evaluation = game, evaluation
        if not self.to_the_end:
            names = (task.function, *(name.partition(":")[2] for name in evaluation))
            self.not_tried = [name.rpartition(".")[2] for name in names]

    @property
    def scripts(self) -> Mapping[str, str]:
        return {**super().scripts, **self.game.script.files}

    @property
    def deepens(self) -> bool:
        return "deepening" in self.task.points

    @property
    def to_the_end(self) -> bool:
        return not (self.settings.depth_limited or self.deepens)

    @property
    def judges_walking(self) -> bool:
        return super().judges_walking and not self.to_the_end

    def problems(self) -> Iterator[str]:
        needed = ["state"]
        if self.deepens:
            needed.append("time_left")
        elif "time_left" in self.settings.arguments:
            yield '"time_left" is for a task with points for `deepening`; give it some'
        yield from self._argument_problems(needed)

    def visible(self, expected: Expected) -> dict[str, Any]:
        tree = position_tree(expected.tree)
        return {
            "moves": list(tree.shape.line),
            "tree": None if tree.shape.is_summary else tree.nested(with_values=False),
            "players": [tree.root.player],
            "depth": tree.depth,
            "options": self._options(tree),
        }

    def subjects(self, shape: Shape) -> Sequence[int]:
        """A real evaluation never changes, so a right search may keep a cache between calls."""
        return shape.subjects

    def _options(self, tree: PositionTree) -> dict[str, Any]:
        options = {
            "evaluation": list(self.evaluation),
            "for_mover": self.settings.values_for == "mover",
            "to_the_end": self.to_the_end,
            "sorts_moves": self.game.is_shuffled,
            "clock": (self.settings.move_seconds, tree.aim.reads) if self.deepens else None,
        }
        return {name: value for name, value in options.items() if value}

    # In the child.

    def install(self) -> None:
        vars(self).pop("_loaded", None)

    @cached_property
    def _loaded(self) -> Game:
        return self.game.load()

    def new_rules(self) -> Game:
        return self._loaded

    def call(self, function: Any, world: World) -> Any:
        with self.game.blamed():
            position = _ServedPosition(self.new_rules(), self.game, world)
        with closing(position):
            names = {"position": position, "game": position.game, "state": position.state}
            answer = self._call_with(function, world, **names)
        return position.legible(answer, has_parts=len(self.settings.returns) > 1)

    # In the grader.

    def call_source(self, case: Case) -> Source:
        tree = position_tree(case.expected.tree)
        options = "".join(f", {name}={value!r}" for name, value in self._options(tree).items())
        imports = ["from grader_position import Position, offer_game_class", *self.game.imports]
        if any(map(isinf, tree.values)):
            imports.append("from math import inf")
        setup = [
            f"moves = {list(tree.shape.line)}",
            f"tree = {0 if tree.shape.is_summary else tree.nested()}",
            f"position = Position({self.game.name}(), moves, tree{options})",
            "game, state = position.game, position.state",
        ]
        shown = 'answer, "after reading", position.read'
        return self.source_for(tree, Source("", setup, imports, shown))

    def skips_one_of(self, tree: PositionTree, states: Sequence[int]) -> str:
        """For a snippet: a check that the search leaves out at least one of these states."""
        return f"not set({[tree.labels[state] for state in states]}) <= set(position.read)"

    def negates_value(self, tree: Tree) -> bool:
        return self.settings.values_for == "mover" and tree.root.player == MIN

    def decode(self, raw: Any, expected: Expected) -> Answer:
        """Puts each move's name in its place. A move can itself be a number or a pair."""
        tree, parts = position_tree(expected.tree), self.settings.returns
        if len(parts) == 1:
            named = _name_in(tree, raw) if parts[0] == "move" else raw
        elif type(raw) is list and len(raw) in (2, len(parts)) and "move" in parts[: len(raw)]:
            named, at = list(raw), parts.index("move")
            named[at] = _name_in(tree, raw[at])
            if not _is_legal(tree, named[at]):
                named = _other_reading(tree, raw, at) or named
        else:
            named = raw if type(raw) in (int, float) or "move" not in parts else _name_in(tree, raw)
        answer = super().decode(named, expected)
        if answer.value is not None and self.negates_value(tree):
            return answer._replace(value=-answer.value)
        return answer

    def rules(self) -> Iterator[str]:
        arguments = () if self.task.adapter else self.settings.arguments
        yield from self._about_the_first_call(arguments)
        if "cutoff_test" in arguments:
            yield "Stop exactly where `cutoff_test(state, depth)` is true. The root is at depth 0."


def position_tree(tree: Tree) -> PositionTree:
    assert isinstance(tree, PositionTree)
    return tree


def _name_in(tree: PositionTree, part: Any) -> Any:
    """None is a move only where it is legal. A string that is no move must not pass for a name."""
    written = tree.shape.written
    for name in tree.moves[0] if part is None else (*tree.moves[0], *written):
        if written[name] == part:
            return name
    return f"not {part}" if type(part) is str else part


def _is_legal(tree: PositionTree, name: Any) -> bool:
    return type(name) is str and name in tree.moves[0]


def _other_reading(tree: PositionTree, raw: list[Any], at: int) -> Any:
    """The answer as a bare move, or as a pair that is swapped. None if it is neither."""
    if _is_legal(tree, whole := _name_in(tree, raw)):
        return whole
    if len(raw) == 2 and type(raw[at]) in (int, float):
        move = _name_in(tree, raw[1 - at])
        if _is_legal(tree, move) and type(raw[1 - at]) is not int:
            return [move, raw[1]] if at else [raw[0], move]
    return None


class Shown:
    """Stands in an answer for an object that plain data would not tell from others."""

    def __init__(self, text: str) -> None:
        self._text = text

    def __repr__(self) -> str:
        return self._text


def legible_move(move: Any) -> Any:
    if type(move) in (list, tuple):
        return type(move)(map(legible_move, move))
    return move if text_of(move) == repr(move) else Shown(text_of(move))


class _ServedPosition(Position):
    """With values that stay in the grader."""

    def __init__(self, rules: Game, script: GameScript, world: World) -> None:
        self._script, self._world, visible = script, world, world.visible
        self._plies_below: dict[Any, int] | None = None
        super().__init__(
            rules,
            visible["moves"],
            visible["tree"],
            by_lookup=script.by_lookup,
            **visible["options"],
        )
        if visible["tree"] is None:
            # Watching would only slow a search of which nothing but the answer is judged.
            vars(self.game).update(
                result=rules.result, utility=rules.utility, evaluate=rules.evaluate
            )

    def eval_fn(self, *arguments: Any, **named: Any) -> Any:
        try:
            return super().eval_fn(*arguments, **named)
        except (OutOfTime, RecursionError, MemoryError):
            raise
        except Exception:
            if self._is_a_proper_call(arguments, named):
                with self._script.blamed():
                    raise
            raise

    def _is_a_proper_call(self, arguments: Sequence[Any], named: Mapping[str, Any]) -> bool:
        """Then it is the course's `as_evaluation` that is at fault."""
        kinds = type(self._states[0]), type(self._rules.key(self._states[0]))
        has_a_state = any(isinstance(each, kinds) for each in (*arguments, *named.values()))
        return has_a_state and self._fits_as_evaluation(arguments, named)

    def _value_of(self, node: int) -> float:
        return self._world.read(node)

    def _open(self, node: int) -> None:
        self._world.opened(node)

    def _read_elsewhere(self, state: Any, is_over: bool = False) -> float:
        if is_over:
            place = FINISHED_BELOW
        elif self._clock:
            place = ELSEWHERE if state is None else 0
        else:
            if self._plies_below is None:
                self._plies_below = self._by_the_rules(self._positions_below)
            place = self._plies_below.get(comparable(self._rules.key(state)), ELSEWHERE)
        return self._world.read(len(self._states) + place)

    def _positions_below(self) -> dict[Any, int]:
        """By key, how many moves lie between the limit's next ply and each position."""
        rules, found = self._rules, dict[Any, int]()
        level = [s for s, tree in zip(self._states, self._trees, strict=True) if not tree]
        for plies in range(MOST_PLIES_BELOW):
            parents, level = level, []
            for state in parents:
                if len(found) > _MOST_POSITIONS_BELOW:
                    return found
                for move in () if rules.is_terminal(state) else rules.actions(state):
                    level.append(rules.result(state, move))
                    found.setdefault(comparable(rules.key(level[-1])), plies)
        return found

    def legible(self, answer: Any, *, has_parts: bool) -> Any:
        """The answer, with each move as the game itself gives it, and each state by its name."""
        root = self._states[0]
        with self._script.blamed():
            legal = () if self._rules.is_terminal(root) else self._rules.actions(root)
            moves = {comparable(move): move for move in legal}

        def part(value: Any) -> Any:
            if value is None or isinstance(value, Number | str):
                return value
            with suppress(Exception):
                if comparable(value) in moves:
                    return legible_move(moves[comparable(value)])
                if (node := self._node_of(value)) is not None:
                    return Shown(f"<state {label(node)}>")
            return value

        # A pair of a value and a move can equal a state, or another move.
        if has_parts and isinstance(answer, list | tuple) and len(answer) <= 3:
            parts = list(map(part, answer))
            return parts if isinstance(answer, list) else tuple(parts)
        return part(answer)
