"""Making tree cases, and running the reference's models on them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from math import inf
from typing import TYPE_CHECKING, Any

from grader.dice import Dice
from grader.kinds.maker import Maker, Model
from grader.kinds.tree import shrinking
from grader.kinds.tree.families import PLANTED, families_for, make_tree
from grader.kinds.tree.judge import TreeJudge
from grader.kinds.tree.rules import rules
from grader.kinds.tree.settings import TreeSettings, features
from grader.kinds.tree.shape import Expected, Tree
from grader.suite import Case, Outcome, Run
from reference.alphabeta import alphabeta
from reference.game import GameNotOver, TreeGame
from reference.minimax import minimax

if TYPE_CHECKING:
    from reference.mistakes.engine import Style
    from reference.mistakes.trees import Form


class TreeMaker(Maker):
    settings = TreeSettings

    @cached_property
    def _features(self) -> set[str]:
        return features(self.task.points, self.task.options)

    def judge(self) -> TreeJudge:
        return TreeJudge(self.task)

    def cases(self, dice: Dice) -> list[Case]:
        options = self.task.options
        families = families_for(self._features)
        each, extra = divmod(options["cases"], len(families))
        limits = options["largest_value"], options["depth_limited"]
        return [
            self.case(
                make_tree(family, index, dice.split((family.name, index)), *limits), family.name
            )
            for position, family in enumerate(families)
            for index in range(each + (position < extra))
        ]

    def case(self, tree: Tree, family: str = "example") -> Case:
        policy = self.task.options["pruning"]
        game, weakest = _game(tree), _game(tree)
        if "pruning" in self.task.points:
            depth = tree.depth or inf
            value, move = alphabeta(game, 0, depth, prune_ties=policy["ties"] != "keep")
            alphabeta(
                weakest,
                0,
                depth,
                fail_hard=True,
                prune_ties=policy["ties"] == "prune",
                shared_root_window=policy["root_window"] == "shared",
            )
        else:
            value, move = minimax(game, 0, tree.depth or inf)
        visible = {
            "players": tree.players,
            "moves": tree.moves,
            "labels": tree.labels,
            "depth": tree.depth,
        }
        expected = Expected(tree, value, move, game.reads, frozenset(weakest.reads))
        return Case(family, visible, tree.values, expected)

    def rules(self) -> Sequence[str]:
        return list(rules(self.task))

    def right_styles(self) -> Sequence[Model]:
        from reference.mistakes.negamax import negamax
        from reference.mistakes.trees import right

        styles = self._permitted_styles()
        models = [Model(_describe(style), partial(_run, right, style)) for style in styles]
        return [*models, Model("negamax", partial(_run, negamax, styles[0]))]

    def mistakes(self) -> Sequence[Model]:
        from reference.mistakes.trees import MISTAKES, styles

        every_style = list(styles(prunes="pruning" in self._features))
        textbook = self._permitted_styles()[0]
        return [
            Model(
                mistake.name,
                partial(_run, form, style),
                form is mistake.forms[0] and style == textbook,
            )
            for mistake in MISTAKES
            if not mistake.needs or mistake.needs in self._features
            for form in mistake.forms
            for style in every_style
        ]

    def size(self, case: Case) -> Any:
        return shrinking.complexity(case.expected.tree.root, case.expected.tree.depth)

    def simpler(self, case: Case) -> Iterator[Case]:
        return map(self.case, shrinking.simpler_trees(case.expected.tree))

    def sharpened(self, case: Case, run: Run) -> Iterator[Case]:
        largest = self.task.options["largest_value"]
        return map(self.case, shrinking.against_the_answer(case.expected.tree, run.reads, largest))

    def probes(self, public_cases: Sequence[Case]) -> Sequence[Case]:
        """From each family, the patterns planted for MAX and for MIN, and one random tree."""
        by_family: dict[str, list[Case]] = {}
        for case in public_cases:
            by_family.setdefault(case.family, []).append(case)
        return [cases[index] for cases in by_family.values() for index in (0, 1, PLANTED)]

    def _permitted_styles(self) -> list[Style]:
        from reference.mistakes.trees import styles

        policy, tie_break = self.task.options["pruning"], self.task.options["tie_break"]
        prunes = "pruning" in self._features

        def permitted(style: Style) -> bool:
            keeps = "last" if style.right_to_left != style.last_best else "first"
            ties = "keep" if style.keeps_ties else "prune"
            return tie_break in ("any", keeps) and (
                not prunes
                or (
                    policy["ties"] in ("either", ties)
                    and (policy["order"] == "any" or not style.right_to_left)
                )
            )

        return list(filter(permitted, styles(prunes=prunes)))


def _game(tree: Tree) -> TreeGame:
    return TreeGame(tree.players, tree.moves, tree.values)


def _run(form: Form, style: Style, case: Case) -> Run:
    tree: Tree = case.expected.tree
    game = _game(tree)
    try:
        answer = form(game, 0, tree.depth or inf, style)
    except GameNotOver:
        return Run(Outcome.RAISED, None, game.reads, error_type="GameNotOver")
    return Run(Outcome.RETURNED, list(answer) if type(answer) is tuple else answer, game.reads)


def _describe(style: Style) -> str:
    words = ["right to left" if style.right_to_left else "left to right"]
    if style.prunes:
        words.append("fail-hard" if style.fail_hard else "fail-soft")
        words.append("keeps ties" if style.keeps_ties else "prunes ties")
    if style.last_best:
        words.append("last best move")
    return ", ".join(words)


MAKER = TreeMaker
