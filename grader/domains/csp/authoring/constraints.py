"""Cases for the steps as plain functions, on problems of several kinds."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial

from grader.core.dice import Dice
from grader.domains.csp.authoring import problems, scale
from grader.domains.csp.authoring.domain import Steps, add_arguments
from grader.domains.csp.authoring.promises import arguments_about
from grader.domains.csp.convention import HEURISTICS, Problem
from grader.domains.csp.conventions.functions import Functions
from grader.domains.csp.settings import CspSettings


class Constraints(Steps):
    settings_class, convention_class = CspSettings, Functions

    def _families(self) -> Mapping[str, Callable[[Dice], Problem]]:
        return {name: partial(self._draw, each) for name, each in problems.CSP_FAMILIES.items()}

    def _families_of_scale(self, *, large: bool) -> Mapping[str, Callable[[Dice], Problem]]:
        variables = scale.LONGEST_CHAIN if large else 8
        values = scale.MOST_VALUES if self._step in HEURISTICS else scale.MOST_PAIRED_VALUES
        big = scale.big_domains if self._step == "select_variable" else scale.big_neighbour
        families = {"big domains": partial(big, values if large else 20)}
        if chain := {"ac3": scale.chain, "backtrack": scale.forced_chain}.get(self._step):
            families["long chains"] = partial(chain, variables)
        if self._step in ("ac3", *HEURISTICS):
            families["many neighbours"] = partial(scale.star, variables)
        return {name: partial(self._with_arguments, each) for name, each in families.items()}

    def _with_arguments(self, family: Callable[[Dice], Problem], dice: Dice) -> Problem:
        """The step is about the first constraint."""
        problem = family(dice)
        x, _, y = next(iter(problem["constraints"]), ("", "", ""))
        return problem | arguments_about(self._step, x, y)

    def _draw(self, family: Callable[[Dice], Problem], dice: Dice) -> Problem:
        problem, loss = family(dice), dice.pick([0, 0.2, 0.4])
        at_first = problem["domains"]
        problem["domains"] = {
            x: [a for a in values if not dice.chance(loss)] or [dice.pick(values)]
            for x, values in at_first.items()
        }
        add_arguments(self._convention, problem, dice)
        pruned = {x: [a for a in at_first[x] if a not in problem["domains"][x]] for x in at_first}
        if self._step != "backtrack" and any(pruned.values()):
            problem["pruned"] = {x: values for x, values in pruned.items() if values}
        return problem
