"""Repeats a case of the grader's, for the snippets in your feedback. You need not hand this in.

A `Position` has the course's real game and a real state. Only the evaluation is the grader's.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from copy import copy, deepcopy
from importlib import import_module
from inspect import signature, unwrap
from types import FunctionType
from typing import Any, NamedTuple

from grader.domains.rules.interface import Game
from grader.domains.rules.states import comparable, move_named, state_after, text_of
from grader.domains.trees.worlds.notation import label

# The last hundredth of the time lasts for this many evaluations.
LAST_READS = 40
_LAST_SHARE = 0.01
# So that a loop which only watches the clock still ends.
_FREE_LOOKS_AT_THE_CLOCK = 100
_MOST_MOVES_BELOW_THE_LIMIT = 200


class GameNotOver(ValueError):
    pass


class BelowTheLimit(RuntimeError):
    pass


class OutOfTime(RuntimeError):
    pass


class Clock(NamedTuple):
    """Time is counted in evaluations. All but the last of it takes `reads` of them."""

    seconds: float
    reads: int

    def left_after(self, reads: int) -> float:
        if reads <= self.reads:
            return self.seconds * (1 - (1 - _LAST_SHARE) * reads / self.reads)
        return self.seconds * _LAST_SHARE * (1 - (reads - self.reads) / LAST_READS)


class Position:
    """
    moves       lead from the start of the game to `state`
    tree        has the subtree after each move, and a number for a leaf. "estimate" is an inner
                position's value, which is otherwise 0
    evaluation  the functions to replace, each as "module:name"
    for_mover   whether they give a value from the side of whoever is to move
    to_the_end  whether the search has no depth limit. Making a move from a position then reads it
    sorts_moves  whether `game.actions` lists them by their text, as the rules shuffle them
    read        names the positions that were read, in order and with repeats
    opened      names those from which `game.result` made a move
    """

    def __init__(
        self,
        rules: Game,
        moves: Sequence[str],
        tree: Any,
        evaluation: Sequence[str] = (),
        for_mover: bool = False,
        to_the_end: bool = False,
        clock: tuple[float, int] | None = None,
        sorts_moves: bool = False,
        by_lookup: bool = True,
    ) -> None:
        self._rules, self._for_mover, self._to_the_end = rules, for_mover, to_the_end
        self._clock = Clock(*clock) if clock else None
        self._states, self._trees = [state_after(rules, moves, by_lookup)], [tree]
        for state, below in zip(self._states, self._trees, strict=True):
            for name in below if isinstance(below, Mapping) else ():
                if name != "estimate":
                    self._states.append(
                        rules.result(state, move_named(rules, state, name, by_lookup))
                    )
                    self._trees.append(below[name])
        self._nodes: dict[Any, int] = {}
        for node, state in enumerate(self._states):
            self._nodes.setdefault(comparable(rules.key(state)), node)
        self.read: list[str] = []
        self.opened: set[str] = set()
        self._looks = self._moves_below = 0
        self._is_in_the_rules = False
        self.state = deepcopy(self._states[0])
        self.game = self._served_game()
        as_evaluation = getattr(self.game, "as_evaluation", None)
        self._signature = signature(as_evaluation) if callable(as_evaluation) else None
        if sorts_moves:
            self.game.actions = lambda state: sorted(rules.actions(state), key=text_of)
        self._undo = ExitStack()
        for name in evaluation:
            self._replace(name)

    def _served_game(self) -> Any:
        """A copy, so that the rules' own calls of `utility` and `evaluate` are not reads."""
        game, rules = copy(self._rules), self._rules
        own = {name: getattr(rules, name) for name in ("to_move", "actions", "is_terminal", "key")}
        vars(game).update(own, start=self.state)
        vars(game).update(result=self._result, utility=self._utility, evaluate=self._evaluate)
        return game

    def close(self) -> None:
        """Puts back the functions that were replaced."""
        self._undo.close()

    def eval_fn(self, *arguments: Any, **named: Any) -> Any:
        """The evaluation, as the handout has students call it."""
        if self._fits_as_evaluation(arguments, named):
            return self.game.as_evaluation(*arguments, **named)
        state = [*arguments, *named.values()][-1]
        value = self._evaluate(state)
        return -value if self._for_mover and self._rules.to_move(state) == "MIN" else value

    def _fits_as_evaluation(self, arguments: Sequence[Any], named: Mapping[str, Any]) -> bool:
        """The game may have that method for one task, while another's evaluation takes a state."""
        if self._signature is None:
            return False
        try:
            self._signature.bind(*arguments, **named)
        except TypeError:
            return False
        return True

    def time_left(self) -> float:
        assert self._clock is not None
        self._looks += 1
        if self._looks > _FREE_LOOKS_AT_THE_CLOCK:
            self._count("")
            self._read_elsewhere(None)
        return self._clock.left_after(len(self.read))

    def name_of(self, move: Any) -> Any:
        """A legal move as the grader writes it. Anything else stays as it is."""
        legal = (
            () if self._rules.is_terminal(self._states[0]) else self._rules.actions(self._states[0])
        )
        return next((text_of(each) for each in legal if comparable(each) == comparable(move)), move)

    def _node_of(self, state: Any) -> int | None:
        return self._nodes.get(comparable(self._rules.key(state)))

    def _result(self, state: Any, move: Any) -> Any:
        node = self._node_of(state)
        if node is None:
            self._moves_below += 1
            if self._moves_below > _MOST_MOVES_BELOW_THE_LIMIT and not (
                self._clock or self._to_the_end
            ):
                raise BelowTheLimit("the search keeps making moves below the depth limit")
        elif self._to_the_end:
            self._read(node)
        else:
            self._open(node)
        return self._rules.result(state, move)

    def _utility(self, state: Any) -> Any:
        if not self._by_the_rules(self._rules.is_terminal, state):
            raise GameNotOver("this state has no utility, as the game is not over there")
        return self._evaluate(state)

    def _evaluate(self, state: Any) -> Any:
        if self._to_the_end and not self._rules.is_terminal(state):
            return 0
        self._looks = 0
        if (node := self._node_of(state)) is not None:
            return self._read(node)
        self._count("")
        if self._by_the_rules(self._rules.is_terminal, state):
            self._read_elsewhere(state, is_over=True)
            return self._by_the_rules(self._rules.utility, state)
        return self._read_elsewhere(state)

    def _read(self, node: int) -> Any:
        self._count(label(node))
        return self._value_of(node)

    def _count(self, name: str) -> None:
        self.read.append(name)
        if self._clock and len(self.read) > 3 * (self._clock.reads + LAST_READS):
            raise OutOfTime("the search is still going on, long after `time_left()` reached 0")

    def _open(self, node: int) -> None:
        self.opened.add(label(node))

    def _value_of(self, node: int) -> Any:
        tree = self._trees[node]
        return tree.get("estimate", 0) if isinstance(tree, Mapping) else tree

    def _read_elsewhere(self, state: Any, is_over: bool = False) -> Any:
        """The estimate of a position that is not in the tree."""
        return 0

    def _by_the_rules(self, work: Callable[..., Any], *arguments: Any) -> Any:
        """The rules may themselves call a function that was replaced, and then get the real one."""
        before, self._is_in_the_rules = self._is_in_the_rules, True
        try:
            return work(*arguments)
        finally:
            self._is_in_the_rules = before

    def _replace(self, name: str) -> None:
        """Changes the function itself, so that it does not matter how it was imported."""
        module, _, path = name.partition(":")
        *owners, last = path.split(".")
        owner: Any = import_module(module)
        for each in owners:
            owner = getattr(owner, each, None)
        if (named := getattr(owner, last, None)) is None:
            return
        real, function = named, unwrap(named)

        def served(*arguments: Any, **keywords: Any) -> Any:
            return (real if self._is_in_the_rules else self.eval_fn)(*arguments, **keywords)

        if isinstance(function, FunctionType) and not function.__closure__:
            real = FunctionType(
                function.__code__, function.__globals__, None, function.__defaults__
            )
            real.__kwdefaults__ = function.__kwdefaults__
            self._set(function, "__code__", _forward.__code__)
            self._set(function, "__kwdefaults__", {"_to": served})
            getattr(named, "cache_clear", lambda: None)()
        else:
            self._set(owner, last, served)

    def _set(self, owner: Any, name: str, value: Any) -> None:
        self._undo.callback(setattr, owner, name, getattr(owner, name))
        setattr(owner, name, value)


def _forward(*arguments: Any, _to: Any, **named: Any) -> Any:
    return _to(*arguments, **named)
