"""The reference's right styles and mistakes, as they apply to one task and answer in its form."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from copy import deepcopy
from dataclasses import asdict, replace
from functools import cached_property, lru_cache, partial
from itertools import product
from math import inf
from typing import Any, NamedTuple, cast

from grader.contract.models import Model, Models
from grader.core.case import Case, Outcome, Run
from grader.domains.trees.conventions.base import TreeConvention
from grader.domains.trees.settings import TreeSettings
from grader.domains.trees.shape import Tree
from grader.domains.trees.worlds.game import Game
from reference.chance import WeightedTreeGame, best_move_over_deals, expectiminimax
from reference.mistakes.catalogue import RoundsGame, must_fail, possible_mistakes, right_search
from reference.mistakes.engine import Form, Style, negamax, through_chance, together
from reference.mistakes.features import Feature
from reference.mistakes.trees import styles
from reference.ordering import BestFirst
from reference.programs import program
from reference.transpositions import alphabeta_with_table

# What the function returns, given the tree, its reads, and the value and move that it found.
Writer = Callable[[Tree, tuple[int, ...], Any, Any], Any]

_KEYS_OF_A_PROGRAM = ("arguments", "returns", "counts", "branching", "chance")


class Code(NamedTuple):
    """A model without its style. `write` is None for the task's own way of answering, and
    `builds_tree` is whether it makes every state before it searches."""

    search: Form
    write: Writer | None = None
    builds_tree: bool = False


class _RecordingStyle:
    """Stands in for a style. Its `vars` are the choices that a search has looked at."""

    __slots__ = ("__dict__", "_style")

    def __init__(self, style: Style) -> None:
        self._style = style

    def __getattr__(self, choice: str) -> Any:
        return vars(self).setdefault(choice, getattr(self._style, choice))


class TreeModels(Models[TreeSettings]):
    """`can_fail` says whether the task's trees leave room for a mistake, where they may not."""

    def __init__(
        self,
        convention: TreeConvention,
        features: Feature,
        can_fail: Callable[[Model], bool] = lambda model: True,
    ) -> None:
        super().__init__(convention.task)
        self._convention, self._features, self._can_fail = convention, features, can_fail
        self._right = right_search(features)

    @property
    def _way_with_ties(self) -> dict[str, bool]:
        """For a program. The last best move is the first from the right, or the last to tie where
        ties are kept."""
        ties, wants_last = self.settings.pruning.ties, self.settings.tie_break == "last"
        backwards = wants_last and self._judges_cuts and ties == "prune"
        return {
            "prunes_ties": backwards or not (wants_last or ties == "keep"),
            "takes_ties": wants_last and not backwards,
            "backwards": backwards,
        }

    def right_program(self) -> str | None:
        settings = self.settings
        if settings.depth or settings.opponent == "random":
            return None
        keys = {key: getattr(self.settings, key) for key in _KEYS_OF_A_PROGRAM}
        return program("trees", **keys, **self._way_with_ties, names=asdict(self.settings.names))

    def right(self) -> list[Model]:
        permitted = self._permitted_styles()
        models = [self._model(str(style), Code(self._right), style) for style in permitted]
        others: dict[str, Form] = {}
        if not (self._convention.in_rounds or self.settings.chance):
            others["negamax"] = through_chance(negamax) if self.settings.deals else negamax
        if self.settings.tie_break != "last":
            if Feature.SHARED_STATES in self._features:
                others["a table of bounds"] = lambda g, s, d, _: alphabeta_with_table(g, s, d)
            if Feature.CHANCE in self._features and Feature.PRUNING not in self._features:
                others["one recursion"] = lambda g, s, d, _: expectiminimax(g, s, d)  # type: ignore[arg-type]
        if self._convention.allows_ordering and self.settings.tie_break == "any":
            others["ordered by estimates"] = partial(sorted_first, self._right)
        models += [self._model(name, Code(form), permitted[0]) for name, form in others.items()]
        if Feature.DEALS in self._features:
            models.append(Model("deal by deal", self._over_deals))
        return models

    def wrong(self) -> list[Model]:
        return self._wrong

    def combined(self, first: Model, second: Model) -> Callable[[Case], Run] | None:
        code = _together(first.form, second.form)
        return partial(self._run, code, cast(Style, first.style)) if code else None

    @cached_property
    def _wrong(self) -> list[Model]:
        # Only in permitted styles. If cuts on ties were forbidden, a model that cut on them would
        # fail for that alone, and a student who did the same would be given that model's name.
        permitted = self._permitted_styles()
        textbook, models = permitted[0], []
        for name, codes, is_caught in self._mistakes(textbook):
            for code, style in product(codes, permitted):
                is_usual = is_caught and code is codes[0] and style is textbook
                models.append(self._model(name, code, style, is_usual))
        return [
            replace(model, usual=False) if model.usual and not self._can_fail(model) else model
            for model in models
        ]

    def _mistakes(self, textbook: Style) -> Iterator[tuple[str, list[Code], bool]]:
        """Each mistake's name, its forms, and whether the cases must catch the first form."""
        for mistake in possible_mistakes(self._features):
            codes = [Code(form) for form in mistake.forms]
            yield mistake.name, codes, must_fail(mistake, self._features, textbook)
        for name, writers in self._wrong_writers().items():
            yield name, [Code(self._right, write) for write in writers], True
        if self._convention.judges_walking:
            yield "builds-whole-tree", [Code(self._right, builds_tree=True)], True

    def _wrong_writers(self) -> dict[str, list[Writer]]:
        parts, unit = self.settings.returns, self.settings.counts
        writers: dict[str, list[Writer]] = {}
        if parts == ("move",):
            writers["value-for-move"] = [lambda tree, reads, value, move: value]
        if len(parts) == 1:
            writers["wrong-return-shape"] = [lambda tree, reads, value, move: [value, move]]
        if Feature.COUNT in self._features:
            units = [other for other in ("branches", "leaves", "nodes", "cuts") if other != unit]
            writers["count-wrong-unit"] = [partial(self._write, unit=other) for other in units]
        return writers

    @property
    def _judges_cuts(self) -> bool:
        return bool(self._features & (Feature.PRUNING | Feature.COUNT))

    def _permitted_styles(self) -> list[Style]:
        """The textbook's style comes first."""
        candidates = list(styles(prunes=Feature.CUTS in self._features))
        if Feature.UNSEEN_CUTS in self._features and Feature.COUNT not in self._features:
            # A search is free to cut or not, and cuts can change its answer.
            candidates += styles(prunes=False)
        return list(filter(self._is_permitted, candidates))

    def _is_permitted(self, style: Style) -> bool:
        policy = self.settings.pruning
        tie_break = "last" if style.right_to_left != style.last_best else "first"
        if self.settings.tie_break not in ("any", tie_break):
            return False
        if not self._judges_cuts:
            return True
        ties = "keep" if style.keeps_ties else "prune"
        keeps_the_order = policy.order == "any" or not style.right_to_left
        return policy.ties in ("either", ties) and keeps_the_order

    def _model(self, name: str, code: Code, style: Style, usual: bool = True) -> Model:
        return Model(name, partial(self._run, code, style), usual, code, style)

    def _write(
        self, tree: Tree, reads: tuple[int, ...], value: Any, move: Any, unit: str = ""
    ) -> Any:
        if "pruned" not in self.settings.returns:
            return self._convention.encode(tree, value, move, 0)
        if unit == "cuts":
            reached = tree.reached(reads)
            count = sum(not reached.issuperset(tree.branches[node]) for node in reached)
        else:
            count = tree.pruned(reads, unit or self.settings.counts)
        return self._convention.encode(tree, value, move, count)

    def _run(self, code: Code, style: Style, case: Case) -> Run:
        """Reuses an earlier run of this code if the style agrees on every choice that the run
        looked at. A mistake's styles are run one after another, and most make no difference."""
        latest, runs = case.memo.get("model", (None, ()))
        if latest != code:
            _, runs = case.memo["model"] = code, []
        choices = vars(style).items()
        for consulted, run in runs:
            if consulted <= choices:
                return cast(Run, run)
        recording = _RecordingStyle(style)
        run = self._run_afresh(code, cast(Style, recording), case)
        runs.append((vars(recording).items(), run))
        return run

    def _run_afresh(self, code: Code, style: Style, case: Case) -> Run:
        tree: Tree = case.expected.tree
        game = self._game(case)
        opened = frozenset(range(tree.size)) - tree.leaves if code.builds_tree else frozenset()
        try:
            answer = code.search(game, 0, tree.depth or inf, style)
        except ValueError as error:
            name = type(error).__name__
            return Run(Outcome.RAISED, None, game.reads, error_type=name, opened=opened)
        if type(answer) is tuple:
            answer = (code.write or self._write)(tree, game.reads, *answer)
        return Run(Outcome.RETURNED, answer, game.reads, opened=opened)

    def _game(self, case: Case) -> WeightedTreeGame:
        """The game as the convention presents it."""
        tree: Tree = case.expected.tree
        moves = case.visible.get("moves", tree.moves)
        tables = case.visible["players"], moves, tree.values, tree.weights
        if tree.agents:
            return RoundsGame(
                *tables, plies=tree.plies, agents=tree.agents, flat_scores=case.expected.flat_scores
            )
        return WeightedTreeGame(*tables)

    def _over_deals(self, case: Case) -> Run:
        game = self._game(case)
        dealt = Game._served(deepcopy(case.visible), game.evaluate, lambda node: None)
        value, move = best_move_over_deals(dealt, dealt.deals())
        return Run(Outcome.RETURNED, self._write(case.expected.tree, (), value, move), game.reads)


@lru_cache(maxsize=4096)
def _together(first: Code, second: Code) -> Code | None:
    """Cached so that every style of a pair has the same code, and can share runs."""
    if first.builds_tree or second.builds_tree:
        return (second if first.builds_tree else first)._replace(builds_tree=True)
    search = None if first.write and second.write else together(first.search, second.search)
    return Code(search, first.write or second.write) if search else None


def sorted_first(search: Form, game: Any, state: int, depth: float, style: Style) -> Any:
    return search(BestFirst(game), state, depth, style)
