"""The reference's right styles and mistakes, as they apply to one task and answer in its form."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from functools import partial
from math import inf
from typing import Any

from grader.kinds.maker import Model
from grader.kinds.tree.convention import Convention
from grader.kinds.tree.shape import Tree
from grader.suite import Case, Outcome, Run, Task
from reference.chance import WeightedTreeGame, best_move_over_deals, expectiminimax
from reference.mistakes import chance, conventions, transpositions
from reference.mistakes.engine import Style
from reference.mistakes.negamax import negamax
from reference.mistakes.trees import MISTAKES, Form, Mistake, right, styles
from reference.transpositions import alphabeta_with_table

# What the function returns, given the tree, its reads, and the value and move that it found.
Writer = Callable[[Tree, tuple[int, ...], Any, Any], Any]

_OF_CUTS = ("pruning", "pruned-ties", "shared-root-window")
_NEGAMAX = ("negamax-sign", "negamax-window-not-flipped")
# The mistakes that a feature leaves no room for, or turns into others.
_RULED_OUT: dict[str, Collection[str]] = {
    "aima": ("negamax-sign",),
    "list": ("index-for-move", "deep-move-returned"),
    "rounds": (*_NEGAMAX, "same-player-twice"),
    "random-ghosts": ("always-maximise", "deep-move-returned", "prunes-chance-nodes"),
    "dice": _NEGAMAX,
    "deals": ("prunes-chance-nodes", "deep-move-returned"),
}


class Models:
    def __init__(self, task: Task, features: Collection[str]) -> None:
        self._task, self._features = task, features
        self._convention = Convention(task.options)
        self._lucky = "chance" in features or "deals" in features
        self._right = chance.through_chance(right) if self._lucky else right

    def right_styles(self) -> list[Model]:
        permitted = self._permitted_styles()
        models = [self._model(_describe(style), self._right, style) for style in permitted]
        others: dict[str, Form] = {}
        if "rounds" not in self._features and "dice" not in self._features:
            others["negamax"] = chance.through_chance(negamax) if self._lucky else negamax
        if self._task.options["tie_break"] != "last":
            if "shared-states" in self._features:
                others["a table of bounds"] = lambda g, s, d, _: alphabeta_with_table(g, s, d)
            if "chance" in self._features and "pruning" not in self._features:
                others["one recursion"] = lambda g, s, d, _: expectiminimax(g, s, d)  # type: ignore[arg-type]
        models += [self._model(name, form, permitted[0]) for name, form in others.items()]
        if "deals" in self._features:
            models.append(Model("deal by deal", self._over_deals))
        return models

    def mistakes(self) -> list[Model]:
        # In a forbidden style, a form that does no harm would take the blame for the style.
        permitted = self._permitted_styles()
        textbook = permitted[0]
        models = [
            self._model(
                mistake.name,
                form,
                style,
                (form, style) == (mistake.forms[0], textbook) and self._must_fail(mistake, style),
            )
            for mistake in self._catalogue()
            for form in mistake.forms
            for style in permitted
        ]
        for name, writers in self._misshapen().items():
            models += [
                self._model(
                    name, self._right, style, (write, style) == (writers[0], textbook), write
                )
                for write in writers
                for style in permitted
            ]
        return models

    def _catalogue(self) -> Iterator[Mistake]:
        features = self._features
        known = [*MISTAKES, *conventions.TIE_RULES]
        if "rounds" in features:
            known = [mistake for mistake in known if mistake.needs != "depth"]
            known += [conventions.NO_TERMINAL_TEST, conventions.SMALL_SENTINEL]
        if "aima" in features:
            known.append(conventions.PLAYERS_PAYOFF)
        if "shared-states" in features:
            known += transpositions.MISTAKES
        if self._lucky:
            known = [*map(chance.among_dice, known), *chance.MISTAKES]
        if "rounds" in features:
            known += conventions.in_rounds(self._right)
        for mistake in known:
            possible = not mistake.needs or mistake.needs in features
            possible = possible or (mistake.needs in _OF_CUTS and "unseen-cuts" in features)
            if possible and not any(mistake.name in _RULED_OUT.get(f, ()) for f in features):
                yield mistake

    def _must_fail(self, mistake: Mistake, textbook: Style) -> bool:
        """Where reads are not judged, a mistake in pruning may cost nothing but time."""
        if mistake.name == "move-not-tracked":
            return "move" in self._features
        if mistake.needs == "pruned-ties" and textbook.keeps_ties:
            return False
        return not mistake.needs or mistake.needs in self._features

    def _misshapen(self) -> dict[str, list[Writer]]:
        parts, unit = self._convention.parts, self._task.options["counts"]
        writers: dict[str, list[Writer]] = {}
        if parts == ("move",):
            writers["value-for-move"] = [lambda tree, reads, value, move: value]
        if len(parts) == 1:
            writers["wrong-return-shape"] = [lambda tree, reads, value, move: [value, move]]
        if "count" in self._features:
            units = [other for other in ("branches", "leaves", "nodes", "cuts") if other != unit]
            writers["count-wrong-unit"] = [partial(self._write, unit=other) for other in units]
        return writers

    def _styles(self) -> list[Style]:
        """Where cuts are not judged, a search may still make them."""
        features = self._features
        if "unseen-cuts" in features:
            return [*styles(prunes=True), *(() if "count" in features else styles(prunes=False))]
        return list(styles(prunes="pruning" in features))

    def _permitted_styles(self) -> list[Style]:
        policy, tie_break = self._task.options["pruning"], self._task.options["tie_break"]
        judged = "pruning" in self._features or "count" in self._features

        def permitted(style: Style) -> bool:
            keeps = "last" if style.right_to_left != style.last_best else "first"
            ties = "keep" if style.keeps_ties else "prune"
            return tie_break in ("any", keeps) and (
                not judged
                or (
                    policy["ties"] in ("either", ties)
                    and (policy["order"] == "any" or not style.right_to_left)
                )
            )

        return list(filter(permitted, self._styles()))

    def _model(
        self, name: str, form: Form, style: Style, usual: bool = True, write: Writer | None = None
    ) -> Model:
        return Model(name, partial(self._run, form, style, write or self._write), usual)

    def _write(
        self, tree: Tree, reads: tuple[int, ...], value: Any, move: Any, unit: str = ""
    ) -> Any:
        if "pruned" not in self._convention.parts:
            return self._convention.written(tree, value, move, 0)
        if unit == "cuts":
            reached = tree.reached(reads)
            count = sum(not reached.issuperset(tree.branches[node]) for node in reached)
        else:
            count = tree.pruned(reads, unit or self._task.options["counts"])
        return self._convention.written(tree, value, move, count)

    def _run(self, form: Form, style: Style, write: Writer, case: Case) -> Run:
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
        value, move = best_move_over_deals(game, case.visible["deals"])
        return Run(Outcome.RETURNED, self._write(case.expected.tree, (), value, move), game.reads)


def _game(case: Case) -> WeightedTreeGame:
    """The game as the driver presents it."""
    tree: Tree = case.expected.tree
    moves = case.visible.get("moves", tree.moves)
    tables = case.visible["players"], moves, tree.values, tree.weights
    if tree.agents:
        return conventions.RoundsGame(*tables, plies=tree.plies, agents=tree.agents)
    return WeightedTreeGame(*tables)


def _describe(style: Style) -> str:
    words = ["right to left" if style.right_to_left else "left to right"]
    if style.prunes:
        words.append("fail-hard" if style.fail_hard else "fail-soft")
        words.append("keeps ties" if style.keeps_ties else "prunes ties")
    if style.last_best:
        words.append("last best move")
    return ", ".join(words)
