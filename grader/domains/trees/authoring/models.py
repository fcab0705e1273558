"""The reference's right styles and mistakes, as they apply to one task and answer in its form."""

from __future__ import annotations

from collections.abc import Callable
from copy import deepcopy
from functools import lru_cache, partial
from math import inf
from typing import Any, NamedTuple, cast

from grader.contract.models import Model
from grader.core.case import Case, Outcome, Run
from grader.domains.trees.convention import TreeConvention
from grader.domains.trees.shape import Tree
from grader.domains.trees.worlds.game import Game
from reference.chance import WeightedTreeGame, best_move_over_deals, expectiminimax
from reference.mistakes import chance, conventions
from reference.mistakes.catalogue import must_fail, possible_mistakes, right_search
from reference.mistakes.engine import Style
from reference.mistakes.features import Feature
from reference.mistakes.negamax import negamax
from reference.mistakes.parts import Form, together
from reference.mistakes.trees import styles
from reference.ordering import BestFirst
from reference.transpositions import alphabeta_with_table

# What the function returns, given the tree, its reads, and the value and move that it found.
Writer = Callable[[Tree, tuple[int, ...], Any, Any], Any]


class _Code(NamedTuple):
    """A model but for its style. `write` is None for the task's own way of answering, and
    `builds_tree` is whether it makes every state before it searches."""

    search: Form
    write: Writer | None = None
    builds_tree: bool = False


class _Consulted:
    """Stands in for a style. Its `vars` are the choices that have been looked at."""

    __slots__ = ("__dict__", "_style")

    def __init__(self, style: Style) -> None:
        self._style = style

    def __getattr__(self, choice: str) -> Any:
        return vars(self).setdefault(choice, getattr(self._style, choice))


class Models:
    def __init__(self, convention: TreeConvention, features: Feature) -> None:
        self._convention, self._settings, self._features = convention, convention.settings, features
        self._right = right_search(features)

    def right_styles(self) -> list[Model]:
        permitted = self._permitted_styles()
        models = [self._model(str(style), _Code(self._right), style) for style in permitted]
        others: dict[str, Form] = {}
        if Feature.ROUNDS not in self._features and Feature.DICE not in self._features:
            others["negamax"] = (
                chance.through_chance(negamax) if Feature.DEALS in self._features else negamax
            )
        if self._settings.tie_break != "last":
            if Feature.SHARED_STATES in self._features:
                others["a table of bounds"] = lambda g, s, d, _: alphabeta_with_table(g, s, d)
            if Feature.CHANCE in self._features and Feature.PRUNING not in self._features:
                others["one recursion"] = lambda g, s, d, _: expectiminimax(g, s, d)  # type: ignore[arg-type]
        if self._convention.allows_ordering and self._settings.tie_break == "any":
            others["ordered by estimates"] = partial(_ordered, self._right)
        models += [self._model(name, _Code(form), permitted[0]) for name, form in others.items()]
        if Feature.DEALS in self._features:
            models.append(Model("deal by deal", self._over_deals))
        return models

    def mistakes(self) -> list[Model]:
        # Only in permitted styles. Were cuts on ties forbidden, a model that cut on them would fail
        # for that alone, and a student who did the same would be given that model's name.
        permitted = self._permitted_styles()
        textbook = permitted[0]
        models = [
            self._model(
                mistake.name,
                _Code(form),
                style,
                (form, style) == (mistake.forms[0], textbook)
                and must_fail(mistake, self._features, style),
            )
            for mistake in possible_mistakes(self._features)
            for form in mistake.forms
            for style in permitted
        ]
        for name, writers in self._misshapen().items():
            models += [
                self._model(
                    name, _Code(self._right, write), style, (write, style) == (writers[0], textbook)
                )
                for write in writers
                for style in permitted
            ]
        if self._convention.judges_walking:
            builder = _Code(self._right, builds_tree=True)
            models += [
                self._model("builds-whole-tree", builder, s, s == textbook) for s in permitted
            ]
        return models

    def _misshapen(self) -> dict[str, list[Writer]]:
        parts, unit = self._settings.returns, self._settings.counts
        writers: dict[str, list[Writer]] = {}
        if parts == ("move",):
            writers["value-for-move"] = [lambda tree, reads, value, move: value]
        if len(parts) == 1:
            writers["wrong-return-shape"] = [lambda tree, reads, value, move: [value, move]]
        if Feature.COUNT in self._features:
            units = [other for other in ("branches", "leaves", "nodes", "cuts") if other != unit]
            writers["count-wrong-unit"] = [partial(self._write, unit=other) for other in units]
        return writers

    def _styles(self) -> list[Style]:
        """Where cuts are not judged, a search may still make them."""
        features = self._features
        if Feature.UNSEEN_CUTS in features:
            return [
                *styles(prunes=True),
                *(() if Feature.COUNT in features else styles(prunes=False)),
            ]
        return list(styles(prunes=Feature.PRUNING in features))

    def _permitted_styles(self) -> list[Style]:
        policy, tie_break = self._settings.pruning, self._settings.tie_break
        judged = Feature.PRUNING in self._features or Feature.COUNT in self._features

        def permitted(style: Style) -> bool:
            keeps = "last" if style.right_to_left != style.last_best else "first"
            ties = "keep" if style.keeps_ties else "prune"
            return tie_break in ("any", keeps) and (
                not judged
                or (
                    policy.ties in ("either", ties)
                    and (policy.order == "any" or not style.right_to_left)
                )
            )

        return list(filter(permitted, self._styles()))

    def _model(self, name: str, code: _Code, style: Style, usual: bool = True) -> Model:
        return Model(name, partial(self._run, code, style), usual, code, style)

    def together(self, first: Model, second: Model) -> Callable[[Case], Run] | None:
        code = _together(first.form, second.form)
        return code and partial(self._run, code, cast(Style, first.style))

    def _write(
        self, tree: Tree, reads: tuple[int, ...], value: Any, move: Any, unit: str = ""
    ) -> Any:
        if "pruned" not in self._settings.returns:
            return self._convention.encode(tree, value, move, 0)
        if unit == "cuts":
            reached = tree.reached(reads)
            count = sum(not reached.issuperset(tree.branches[node]) for node in reached)
        else:
            count = tree.pruned(reads, unit or self._settings.counts)
        return self._convention.encode(tree, value, move, count)

    def _run(self, code: _Code, style: Style, case: Case) -> Run:
        """A mistake's styles are run one after another, and most of them make no difference."""
        latest, runs = case.memo.get("model", (None, ()))
        if latest != code:
            _, runs = case.memo["model"] = code, []
        choices = vars(style).items()
        for consulted, run in runs:
            if consulted <= choices:
                return cast(Run, run)
        stand_in = _Consulted(style)
        run = self._run_afresh(code.search, cast(Style, stand_in), code.write or self._write, case)
        if code.builds_tree:
            tree: Tree = case.expected.tree
            run = run._replace(opened=frozenset(range(tree.size)) - tree.leaves)
        runs.append((vars(stand_in).items(), run))
        return run

    def _run_afresh(self, form: Form, style: Style, write: Writer, case: Case) -> Run:
        tree: Tree = case.expected.tree
        game = _game(case)
        try:
            answer = form(game, 0, tree.depth or inf, style)
        except ValueError as error:
            return Run(Outcome.RAISED, None, game.reads, error_type=type(error).__name__)
        if type(answer) is tuple:
            answer = write(tree, game.reads, *answer)
        return Run(Outcome.RETURNED, answer, game.reads)

    def _over_deals(self, case: Case) -> Run:
        game = _game(case)
        dealt = Game._served(deepcopy(case.visible), game.evaluate, lambda node: None)
        value, move = best_move_over_deals(dealt, dealt.deals())
        return Run(Outcome.RETURNED, self._write(case.expected.tree, (), value, move), game.reads)


@lru_cache(maxsize=4096)
def _together(first: _Code, second: _Code) -> _Code | None:
    if first.builds_tree or second.builds_tree:
        return (second if first.builds_tree else first)._replace(builds_tree=True)
    search = None if first.write and second.write else together(first.search, second.search)
    return _Code(search, first.write or second.write) if search else None


def _ordered(search: Form, game: Any, state: int, depth: float, style: Style) -> Any:
    return search(BestFirst(game), state, depth, style)


def _game(case: Case) -> WeightedTreeGame:
    """The game as the convention presents it."""
    tree: Tree = case.expected.tree
    moves = case.visible.get("moves", tree.moves)
    tables = case.visible["players"], moves, tree.values, tree.weights
    if tree.agents:
        return conventions.RoundsGame(
            *tables, plies=tree.plies, agents=tree.agents, flat_scores=case.expected.flat_scores
        )
    return WeightedTreeGame(*tables)
