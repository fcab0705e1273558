"""What the conventions of a tree search share: its arguments, and the parts of its answer."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cache, cached_property
from typing import Any, NamedTuple

from grader.contract.convention import Convention, Facts, Source
from grader.contract.reading import last_number
from grader.core.case import Trace, first_asked
from grader.core.tasks import Call
from grader.core.text import plural
from grader.domains.trees.settings import TreeSettings
from grader.domains.trees.shape import Expected, Tree
from grader.domains.trees.worlds.notation import MAX
from grader.sandbox.child.world import World

# The move of an answer that holds something else there, such as a state. None is another mistake.
_NOT_A_MOVE = ""
# In a shallower search, sorting at the last ply looks just like a missing cut.
_DEPTH_THAT_SHOWS_SORTING = 4
# The words of the line on which a printed value stands, the surest first.
PRINTED_LABELS = ("optimal|result|root|final", "best|value|score")
# The usual hints name the methods of our own game, which other conventions lack.
HINTS_WITHOUT_A_GAME = {
    "index-for-move": "The move should be one of the items in the list of legal moves.",
    "min-max-swapped": "Check your test of whose turn it is against what each branch then does.",
    "always-maximise": "Which child does the opponent want, and does your code reach that branch?",
}


class Answer(NamedTuple):
    """
    form    "whole" if it has the parts that were asked for. Else "swapped", a bare "value" or
            "move", or "other"
    value   None if it is no number
    move    the name of a move, or a number where one was returned in its place
    pruned  the count that the search reports
    """

    form: str
    value: float | None = None
    move: str | int | None = None
    pruned: float | None = None


class TreeConvention(Convention[TreeSettings]):
    inputs: Mapping[str, str] = {
        "alpha": 'float("-inf")',
        "beta": 'float("inf")',
        "maximizing": "{maximizing}",
    }
    # The true-or-false keys in assignment.toml that must be false under this convention.
    excludes: Sequence[str] = ()
    # The keys that only this convention takes.
    keys: Sequence[str] = ()
    # By mistake, the parts of its lesson that need other words under this convention.
    explanations: Mapping[str, str] = {}
    hints: Mapping[str, str] = {}
    # Whether the search has to ask for values, and so shows what it prunes.
    sees_reads = True
    # Whether a move is given by its name, such as "A-B".
    names_moves = True
    # Whether several agents move in turn, and depth counts their rounds.
    in_rounds = False
    # Whether a payoff is asked for by player, and so can be asked for the wrong one.
    payoff_by_player = False
    # Whether the search makes its states one move at a time, and is not handed a finished tree.
    makes_states = True
    # How a snippet lists the states that were read and opened, and puts a move into `move`'s form.
    reads_in_a_snippet, opened_in_a_snippet, move_in_a_snippet = "game.read", "game.opened", "{}"
    # For the handout: which calls cost a search nothing.
    what_is_free = (
        "Listing moves, reading a leaf again and estimating an inner state are free. But "
        "estimating a leaf reads it, even to print it."
    )

    @abstractmethod
    def problems(self) -> Iterator[str]:
        """Why the task's settings do not fit this convention, each with its fix."""

    def usual_call(self) -> Call:
        return Call(arguments=self.settings.arguments)

    @cached_property
    def has_own_call(self) -> bool:
        texts = (each.lstrip("*") for each in self.settings.arguments if isinstance(each, str))
        is_own = self.task.call != Call() or any(each not in self.inputs for each in texts)
        return is_own or self.form.builds_class

    @property
    def complete_trees(self) -> bool:
        """Whether every tree has the shape that `branching` and `height` give."""
        return self.settings.height is not None

    @property
    def has_patterns(self) -> bool:
        """Whether a tree may have any shape, and so that of a family's pattern."""
        settings = self.settings
        is_free = settings.early_endings and settings.opponent == "best" and not settings.depth
        return is_free and not self.complete_trees

    def _argument_problems(self, needed: Sequence[str]) -> Iterator[str]:
        yield from self.form.problems()
        uses, settings = self.form.uses, self.settings
        for name in needed:
            if not uses[name]:
                yield f'add "{name}" to `arguments`'
        if self.form.is_printed and settings.returns != ("value",):
            yield 'only a value can be read from what is printed; set `returns = ["value"]`'
        if settings.depth_limited != bool(uses["depth"] or uses["cutoff_test"] or settings.depth):
            yield (
                '`depth_limited = true` and "depth" or "cutoff_test" in `arguments` go together; '
                "for a depth that never changes, set `depth`"
            )

    def visible(self, expected: Expected) -> dict[str, Any]:
        """What the child is told of a tree."""
        return expected.tree.without_values() | {"depth": expected.tree.depth}

    def _call_with(self, function: Any, world: World, /, **names: Any) -> Any:
        facts = _facts(world.visible["depth"], world.visible["players"][0])
        answer = self.invoke(function, world, facts, **names)
        if self.has_own_call and self.form.is_printed:
            return last_number(answer, *PRINTED_LABELS)
        return answer

    def source_for(self, tree: Tree, definitions: Source) -> Source:
        """The call, after the lines that define what its inputs need."""
        source = self.written(definitions, _facts(tree.depth, tree.root.player))
        if not self.form.is_printed:
            return source
        return source._replace(
            call=f"last_number({source.call}, *{PRINTED_LABELS})",
            imports=[*source.imports, "from grader_reading import last_number"],
        )

    @property
    def snippet_files(self) -> Mapping[str, str]:
        own = {"grader_reading.py": last_number.__module__} if self.form.is_printed else {}
        return {**super().snippet_files, **own}

    @property
    def shape(self) -> str:
        """What must be returned, in words."""
        parts = self.settings.returns
        if len(parts) == 1:
            return f"the {parts[0]} alone"
        kind = "a pair" if len(parts) == 2 else "a tuple"
        return f"{kind}, `({', '.join(parts)})`, in that order"

    @property
    def returns_pair(self) -> bool:
        """Whether the answer is `(value, move)`, with the move given by its name."""
        return self.names_moves and self.settings.returns == ("value", "move")

    @property
    def judges_walking(self) -> bool:
        """Whether making moves in a pruned subtree is waste. A search that counts it must do so."""
        is_counted = "pruned" in self.settings.returns
        return self.makes_states and "pruning" in self.task.points and not is_counted

    @property
    def allows_ordering(self) -> bool:
        """Whether a search may sort moves by their estimates, and so read leaves to sort them."""
        has_estimates = self.makes_states or self.settings.depth_limited
        is_free = self.settings.pruning.order == "any"
        can_be_seen = (
            self.settings.depth or _DEPTH_THAT_SHOWS_SORTING
        ) >= _DEPTH_THAT_SHOWS_SORTING
        return "pruning" in self.task.points and has_estimates and is_free and can_be_seen

    def reads(self, tree: Tree, trace: Trace) -> tuple[int, ...]:
        """The nodes of the tree whose values the search knew, in the order it learnt them."""
        return tree.unfolded(first_asked(trace)) if tree.shared else first_asked(trace)

    def move(self, tree: Tree, name: Any) -> Any:
        """One of the root's moves, as the student's function gives it."""
        return name

    def negates_value(self, tree: Tree) -> bool:
        """Whether the function returns this tree's value from MIN's side."""
        return False

    def encode(self, tree: Tree, value: float, move: Any, pruned: int) -> Any:
        """The reverse of `decode`, for models."""
        known = {"value": value, "move": self.move(tree, move), "pruned": pruned}
        parts = [known[part] for part in self.settings.returns]
        return parts if len(parts) > 1 else parts[0]

    def decode(self, raw: Any, expected: Expected) -> Answer:
        """A value within the tolerance of the right one is taken to be the right one."""
        answer = self._parts_of(raw)
        error = 0 if answer.value is None else abs(answer.value - expected.value)
        if 0 < error <= expected.tree.tolerance:
            return answer._replace(value=expected.value)
        return answer

    def _parts_of(self, raw: Any) -> Answer:
        names: Sequence[str] = self.settings.returns
        if len(names) == 1:
            if type(raw) is list:
                return Answer("other")
            raw = [raw]
        elif _is_number(raw):
            return Answer("value", value=raw)
        elif type(raw) is str:
            return Answer("move", move=raw)
        elif type(raw) is not list:
            return Answer("other")
        if len(names) == 3 and len(raw) == 2:
            # Where the count alone is missing, the rest still earns its points.
            names = [name for name in names if name != "pruned"]
        if len(raw) != len(names):
            return Answer("other")
        parts = dict(zip(names, raw, strict=True))
        value, move, pruned = parts.get("value"), parts.get("move"), parts.get("pruned")
        if type(value) is str and _is_number(move):
            return Answer("swapped", move, value)
        return Answer(
            "whole",
            value if _is_number(value) else None,
            move if move is None or type(move) in (str, int) else _NOT_A_MOVE,
            pruned if type(pruned) in (int, float) else None,
        )

    def _about_the_first_call(self, arguments: Collection[Any]) -> Iterator[str]:
        if self.settings.finished_root:
            yield (
                "The game may be over already. Then the value is its utility, and the move is "
                "`None`."
            )
        if "alpha" in arguments or "beta" in arguments:
            yield "The first call's `alpha` is minus infinity, and its `beta` is infinity."
        if "maximizing" in arguments:
            yield "`maximizing` is `True` if MAX is to move, and `False` if MIN is."

    def rules(self) -> Iterator[str]:
        settings, arguments = self.settings, self.form.uses
        root = "Either player may be to move" if settings.min_root else "MAX is to move"
        turns = (
            "A player may move twice running." if settings.repeated_turns else "Turns alternate."
        )
        yield f"{root} in the state that you are given. {turns}"
        if not settings.finished_root:
            yield "The game is not over in that state."
        yield from self._about_the_first_call(arguments)
        if "cutoff_test" in arguments:
            yield (
                "Stop exactly where `cutoff_test(state, depth)` is true. Its `depth` is the "
                "number of moves made since the root, so the root's children are at depth 1. It "
                "is true at the limit, which is at least 1, and wherever the game is over."
            )
        elif settings.depth:
            yield (
                f"Look {plural(settings.depth, 'move')} ahead, counting each player's. A state "
                "there is worth its estimate. A game that ends sooner is worth its utility."
            )
        elif settings.depth_limited:
            yield (
                "`depth` is at least 1 and counts plies, which are single moves: at depth 1 you "
                "evaluate the root's children. A state at the limit is worth its estimate. A game "
                "that ends sooner is worth its utility."
            )
        if settings.opponent == "random":
            yield (
                "MIN moves at random, with the same chance for each move. So a state in which MIN "
                "is to move is worth the average over its moves."
            )
        if "eval_fn" in arguments:
            whose = "the player who is to move at the root" if self.payoff_by_player else "MAX"
            yield (
                f"Where you stop, a state is worth `eval_fn(state)`, an estimate for {whose}. "
                "`game.utility` is an error unless the game is over."
            )


@cache
def _facts(depth: int | None, mover: str) -> Facts:
    return ("depth", depth), ("maximizing", mover == MAX), ("sign", "" if mover == MAX else "-")


def _is_number(value: Any) -> bool:
    """NaN is not one."""
    return type(value) in (int, float) and value == value
