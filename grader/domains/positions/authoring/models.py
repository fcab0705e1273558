"""The models of a tree search, run on the tree below a real position."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from math import inf
from typing import Any

from grader.contract.models import Model, Models
from grader.core.case import Case, Outcome, Run
from grader.domains.positions.authoring.cases import CaseMaker
from grader.domains.positions.authoring.shapes import Trait
from grader.domains.positions.convention import PositionConvention, position_tree
from grader.domains.positions.settings import PositionSettings
from grader.domains.positions.tree import MOST_PLIES_BELOW, PositionTree
from grader.domains.positions.world import Clock
from grader.domains.trees.authoring.cases import features_of
from grader.domains.trees.authoring.models import Code, TreeModels, sorted_first
from grader.domains.trees.worlds.notation import MAX
from reference.alphabeta import alphabeta
from reference.chance import WeightedTreeGame
from reference.deepening import Search, deepen
from reference.game import Answer
from reference.minimax import minimax
from reference.mistakes import deepening
from reference.mistakes.engine import Style
from reference.mistakes.features import Feature
from reference.ordering import BestFirst
from reference.programs import program
from reference.transpositions import alphabeta_with_table

# The share of its time that a model keeps in hand.
_MARGIN = 0.05
# The smallest number that a model writes for infinity.
_LEAST_SENTINEL = 999
_COMMON_STYLES = (
    *(Style(prunes=prunes, right_to_left=end) for prunes in (True, False) for end in (False, True)),
    Style(prunes=False, last_best=True),
    Style(separate_root=True),
    Style(fail_hard=True),
    Style(keeps_ties=True),
    Style(fail_hard=True, keeps_ties=True),
)


class ModelGame(WeightedTreeGame):
    """The game as the child serves it. Its `reads` are a run's trace.

    Below the limit there is one line of play, through the values for positions outside the tree.
    """

    def __init__(self, case: Case) -> None:
        self.tree = tree = position_tree(case.expected.tree)
        if "model game" not in case.memo:
            players = [*tree.players, *[MAX] * (MOST_PLIES_BELOW + 1)]
            case.memo["model game"] = players, _moves(tree), case.oracle, tree.weights
        super().__init__(*case.memo["model game"])
        self.trace: list[int] = []

    @property
    def reads(self) -> tuple[int, ...]:
        return tuple(self.trace)

    def result(self, state: int, move: str) -> int:
        if self.tree.depth is None:
            self.trace.append(self.tree.states[state])
        return self._moves[state][move]

    def evaluate(self, state: int) -> float:
        tree = self.tree
        if tree.depth is not None or state in tree.public:
            self.trace.append(tree.states[state] if state < tree.size else state)
        return self._values[state]


def _moves(tree: PositionTree) -> list[dict[str, int]]:
    """Two routes to one position lead to one node, so that a model's cache can tell."""
    first: dict[object, int] = {}
    places = zip(tree.states, tree.plies, tree.players, strict=True)
    same = [first.setdefault(place, node) for node, place in enumerate(places)]
    moves = [{name: same[child] for name, child in each.items()} for each in tree.moves]
    for leaf in tree.leaves - tree.public:
        moves[leaf] = {"on": tree.size}
    return [*moves, *({"on": tree.size + ply + 1} for ply in range(MOST_PLIES_BELOW)), {}]


def as_returned(convention: PositionConvention, tree: PositionTree, answer: Any) -> Any:
    """A model names its moves, and a student's code returns the moves themselves."""
    parts = answer if type(answer) is list else [answer]
    parts = [tree.shape.written.get(part, part) if type(part) is str else part for part in parts]
    names = convention.settings.returns
    if convention.negates_value(tree) and "value" in names and len(parts) == len(names):
        at = names.index("value")
        parts[at] = -parts[at] if type(parts[at]) in (int, float) else parts[at]
    return parts if type(answer) is list else parts[0]


def program_arguments(convention: PositionConvention) -> Sequence[str]:
    """The grader's own solution needs the game, even if a student's does not get it."""
    if {"game", "state"} <= set(convention.settings.arguments):
        return convention.settings.arguments
    if convention.to_the_end:
        return "game", "state"
    return "game", "state", "time_left" if convention.deepens else "depth"


def right_program(convention: PositionConvention, way_with_ties: dict[str, bool]) -> str | None:
    settings, points = convention.settings, convention.task.points
    if "pruned" in settings.returns:
        return None  # It counts nothing.
    if "cache" in points and not convention.game.is_literal:
        return None  # It keys its table by a state's text.
    return program(
        "positions",
        arguments=program_arguments(convention),
        returns=settings.returns,
        for_mover=settings.values_for == "mover",
        sorts="ordering" in points,
        caches="cache" in points,
        margin=_MARGIN * settings.move_seconds,
        **way_with_ties,
    )


def _with_table(game: Any, state: int, depth: float, style: Style) -> Answer:
    return alphabeta_with_table(game, state, depth)


def _stopping_at_a_win(game: Any, state: int, depth: float, style: Style) -> Answer:
    if game.is_terminal(state):
        return game.utility(state), None
    sign = 1 if game.to_move(state) == MAX else -1
    best: Answer = -sign * inf, None
    for move in game.actions(state):
        value, _ = _stopping_at_a_win(game, game.result(state, move), depth, style)
        if sign * value > sign * best[0]:
            best = value, move
        if value == game.tree.bounds[sign > 0]:
            break
    return best


def may_cut(convention: PositionConvention) -> bool:
    return not convention.task.points.keys().isdisjoint(("pruning", "count", "ordering", "cache"))


class SearchModels(TreeModels):
    def __init__(self, maker: CaseMaker, can_fail: Callable[[Model], bool]) -> None:
        convention = maker.convention
        features, points = features_of(convention), convention.task.points
        if may_cut(convention) and not convention.to_the_end:
            features |= Feature.SHARED_STATES
        if "ordering" in points or "cache" in points:
            features |= Feature.CUTS | Feature.UNSEEN_CUTS
        if not any(Trait.REPEATED in each.traits for each in maker.found):
            features &= ~Feature.REPEATED_TURNS
        if maker.scale.reach < _LEAST_SENTINEL:
            features &= ~Feature.HUGE_VALUES
        super().__init__(convention, features, can_fail)
        self._positions = convention

    def right_program(self) -> str | None:
        return right_program(self._positions, self._way_with_ties)

    def right(self) -> list[Model]:
        points, textbook = self.task.points, Style()
        if "cache" in points:
            search = partial(sorted_first, _with_table) if "ordering" in points else _with_table
            return [self._model("a table of bounds", Code(search), textbook)]
        if "ordering" in points:
            styles = [textbook, Style(keeps_ties=True), Style(fail_hard=True)]
            code = Code(partial(sorted_first, self._right))
            return [self._model(f"sorted, {style}", code, style) for style in styles]
        policy = self.settings.pruning
        allows_table = policy.ties != "keep" and policy.order == "any" and "count" not in points
        return [
            each for each in super().right() if allows_table or each.name != "a table of bounds"
        ]

    def _mistakes(self, textbook: Style) -> Any:
        points = self.task.points
        for name, codes, is_caught in super()._mistakes(textbook):
            if not (self._positions.to_the_end and name == "no-deep-cutoff"):
                yield name, codes, is_caught
        if "ordering" in points:
            yield "moves-not-ordered", [Code(self._right)], True
        if "cache" in points:
            search = partial(sorted_first, self._right) if "ordering" in points else self._right
            yield "cache-never-used", [Code(search)], True
        if "pruning" in points and self._positions.to_the_end:
            yield "stops-only-at-wins", [Code(_stopping_at_a_win)], True

    def _permitted_styles(self) -> list[Style]:
        """Where the trees are large, only the commonest styles are modelled."""
        styles = super()._permitted_styles()
        if not self._has_aims:
            return styles
        return [each for each in styles if each in _COMMON_STYLES] or styles

    def _model(self, name: str, code: Code, style: Style, usual: bool = True) -> Model:
        """Two mistakes are combined only where each case is judged by itself."""
        model = super()._model(name, code, style, usual)
        return replace(model, form=None) if self._has_aims else model

    @property
    def _has_aims(self) -> bool:
        return self._positions.to_the_end or not self.task.points.keys().isdisjoint(
            ("ordering", "cache")
        )

    def _game(self, case: Case) -> WeightedTreeGame:
        return ModelGame(case)

    def _run_afresh(self, code: Code, style: Style, case: Case) -> Run:
        tree = position_tree(case.expected.tree)
        run = super()._run_afresh(code, style, case)
        return run._replace(answer=as_returned(self._positions, tree, run.answer))


class DeepeningModels(Models[PositionSettings]):
    def __init__(self, convention: PositionConvention) -> None:
        super().__init__(convention.task)  # type: ignore[arg-type]
        self._convention = convention

    def right_program(self) -> str | None:
        way_with_ties = {"prunes_ties": True, "takes_ties": False, "backwards": False}
        return right_program(self._convention, way_with_ties)

    def right(self) -> Sequence[Model]:
        searches: dict[str, Search] = {
            "deepening alpha-beta": alphabeta,
            "deepening minimax": minimax,
            "deepening with sorted moves": lambda game, *rest: alphabeta(BestFirst(game), *rest),
        }
        return [self._model(name, partial(deepen, search=each)) for name, each in searches.items()]

    def wrong(self) -> Sequence[Model]:
        return [self._model(name, code) for name, code in deepening.WRONG.items()]

    def _model(self, name: str, code: deepening.Deepening) -> Model:
        return Model(name, partial(self._run, code))

    def _run(self, code: deepening.Deepening, case: Case) -> Run:
        game, tree = ModelGame(case), position_tree(case.expected.tree)
        clock = Clock(1, tree.aim.reads)
        value, move = code(game, 0, lambda: clock.left_after(len(game.trace)) < _MARGIN)
        answer = as_returned(self._convention, tree, self._convention.encode(tree, value, move, 0))
        return Run(Outcome.RETURNED, answer, game.reads)
