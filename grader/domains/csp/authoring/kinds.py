"""The two kinds of task: the steps as methods on crosswords, and as functions on any problem."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from itertools import combinations
from typing import Any

from grader.core.dice import Dice
from grader.domains.csp.authoring import contrasts, problems
from grader.domains.csp.authoring.promises import agreeing, arguments_about
from grader.domains.csp.authoring.steps import Steps, add_arguments
from grader.domains.csp.convention import (
    HEURISTICS,
    YES_OR_NO,
    Functions,
    Methods,
    Problem,
    slots,
    words_of,
)
from grader.domains.csp.ranking_signs import ENOUGH
from grader.domains.csp.settings import ColouringSettings, CrosswordSettings, CspSettings
from grader.domains.csp.worlds.csp import CSP
from reference import csp as reference

# The families for `consistent`: how many words are assigned, and the rules that one may break.
_CHECKS = {
    "one word or none": (0, 1, ["length"]),
    "lengths": (2, 4, ["length"]),
    "repeated words": (2, 4, ["repeat"]),
    "crossings": (2, 4, ["crossing"]),
    "fuller grids": (4, 7, ["length", "repeat", "crossing"]),
}
_TRIES = 30


class Crosswords(Steps):
    settings_class, convention_class = CrosswordSettings, Methods

    def _families(self) -> Mapping[str, Callable[[Dice], Problem]]:
        if self._step == "consistent":
            return {name: partial(self._to_check, name) for name in _CHECKS}
        families: dict[str, Any] = {
            shape: partial(problems.crossword, shape) for shape in problems.SHAPES
        }
        if len(self._models.readings) > 1:
            families["words in two places"] = problems.shared_words
        if self._step == "order_values":
            families["without inference"] = self._unnarrowed
        if self._step == "select_variable":
            families |= {"no ties": self._untied, "ties": self._tied}
        if self._step == "revise":
            families["any two variables"] = self._any_pair
        if self._step == "ac3":
            families["given arcs"] = self._with_arcs
            families["long chains"] = lambda dice: problems.staircase(dice.between(4, 6), dice)
        if self._step == "backtrack":
            families["dead ends"] = problems.dead_ends
        return {name: partial(self._draw, each) for name, each in families.items()}

    def _families_of_scale(self, *, large: bool) -> Mapping[str, Callable[[Dice], Problem]]:
        step, length = self._step, problems.LONGEST_CHAIN if large else 8
        if step in YES_OR_NO:
            return {"many words": partial(self._nearly_filled, length)}
        if stairs := {"ac3": problems.staircase, "backtrack": problems.open_staircase}.get(step):
            return {"many words": partial(stairs, length)}
        most = problems.MOST_VALUES if step in HEURISTICS else problems.MOST_PAIRED_VALUES
        return {"big domains": partial(self._with_long_words, most if large else 20)}

    def _contrasts(self, dice: Dice) -> Iterator[Problem]:
        yield from super()._contrasts(dice)
        if self._step == "backtrack":
            yield from contrasts.too_few_words()

    def _varied(self, dice: Dice) -> Iterator[Problem]:
        if self._step != "order_values":
            return super()._varied(dice)
        return contrasts.with_words_in_common(self._convention, dice)

    def _with_long_words(self, most: int, dice: Dice) -> Problem:
        step = self._step
        problem = problems.long_words((most - 1 if step == "select_variable" else 5, most), dice)
        if step == "enforce_node_consistency":
            words = [*words_of(problem), *problems.WORDS, "LONGWORDS", "LONGERWORDSTILL"]
            return problem | {"domains": dict.fromkeys(problem["domains"], sorted(words))}
        x, y = sorted(problem["domains"], key=lambda name: len(problem["domains"][name]))
        return problem | arguments_about(step, x, y)

    def _nearly_filled(self, length: int, dice: Dice) -> Problem:
        """The large form has one word missing or wrong, far from either end, and the small none."""
        problem = problems.staircase(length, dice)
        assignment = {x: words[0] for x, words in problem["domains"].items()}
        if length == problems.LONGEST_CHAIN:
            late = list(assignment)[-length // 4]
            assignment[late] = assignment[late].replace("A", "E")
            if self._step == "assignment_complete":
                del assignment[late]
        return problem | {"assignment": assignment}

    def _to_check(self, family: str, dice: Dice) -> Problem:
        """Half of the assignments are right, and the others break just the family's rule."""
        fewest, most, rules = _CHECKS[family]
        wanted = {dice.pick(rules)} if dice.chance(0.5) else set()
        while True:
            problem = self._draw(partial(problems.crossword, dice.pick(problems.SHAPES)), dice)
            csp = self._convention.network(problem)
            filled, words = problem["assignment"], words_of(problem)
            for _ in range(_TRIES if len(filled) >= fewest else 0):
                chosen = dice.shuffled(list(filled))[: dice.between(fewest, most)]
                assignment = {x: filled[x] for x in chosen}
                if wanted and chosen:
                    assignment[chosen[0]] = dice.pick(dice.pick([words, [*filled.values()]]))
                if _broken_rules(csp, assignment) == wanted:
                    return problem | {"assignment": assignment}

    def _draw(self, family: Callable[[Dice], Problem], dice: Dice) -> Problem:
        problem, step = family(dice), self._step
        names, convention = list(problem["domains"]), self._convention
        if step in ("enforce_node_consistency", "backtrack", *YES_OR_NO):
            words = sorted({*words_of(problem), *dice.shuffled(problems.WORDS)[:4]})
            problem["domains"] = dict.fromkeys(names, words)
        if step in ("backtrack", *YES_OR_NO):
            csp = convention.network(problem)
            # Its words agree where they cross, but may repeat.
            filled = reference.backtrack(csp) or {
                x: dice.pick(sorted(csp.domains[x])) for x in names
            }
            counts = {"consistent": len(names), "backtrack": int(dice.chance(0.25))}
            count = counts.get(step, dice.pick([len(names), dice.between(0, len(names))]))
            problem["assignment"] = {x: filled[x] for x in dice.shuffled(names)[:count]}
        elif not problem.keys() & {"x", "assignment"}:
            add_arguments(convention, problem, dice)
        return problem

    def _untied(self, dice: Dice) -> Problem:
        problem = problems.crossword(dice.pick(problems.SHAPES), dice)
        x, y, *_ = dice.shuffled(list(domains := problem["domains"]))
        domains[x] = domains[x][:1]
        return problem | {"assignment": {y: domains[y][0]} if dice.chance(0.5) else {}}

    def _tied(self, dice: Dice) -> Problem:
        """Only the degree decides. An assigned variable has the fewest words of all."""
        problem = problems.crossword(dice.pick(["chains", "combs"]), dice)
        y = dice.pick(list(problem["domains"]))
        domains = {x: words[: 1 if x == y else 2] for x, words in problem["domains"].items()}
        return problem | {"domains": domains, "assignment": {y: domains[y][0]}}

    def _any_pair(self, dice: Dice) -> Problem:
        problem = problems.crossword(dice.pick(problems.SHAPES), dice)
        x, y, *_ = dice.shuffled(list(problem["domains"]))
        return problem | {"x": x, "y": y}

    def _unnarrowed(self, dice: Dice) -> Problem:
        """A neighbour is assigned, and the words that conflict with it have not been removed."""
        problem = problems.crossword(dice.pick(problems.CROSSING_SHAPES), dice)
        x, y = dice.pick(reference.arcs_of(self._convention.network(problem)))
        return problem | {"assignment": {y: dice.pick(problem["domains"][y])}, "x": x}

    def _with_arcs(self, dice: Dice) -> Problem:
        """Every inconsistent arc is listed or none is, so that the result is unique."""
        problem = problems.crossword(dice.pick(problems.SHAPES), dice)
        csp = self._convention.network(problem)
        domains = {x: set(values) for x, values in problem["domains"].items()}
        due = dice.pick([True, True, False, None])
        arcs = [
            a for a in reference.arcs_of(csp) if reference.revise(csp, dict(domains), *a) is due
        ]
        return problem | {"arcs": dice.shuffled([list(arc) for arc in arcs])}

    def _settled(self, problem: Problem) -> Problem:
        """`solve` makes the domains node and arc consistent before it searches."""
        if self._step != "backtrack":
            return problem
        csp = self._convention.network(problem)
        fitting = problem | {"domains": {x: sorted(csp.domains[x]) for x in csp.variables}}
        domains = {x: set(values) for x, values in agreeing(csp, fitting, True).items()}
        domains |= {x: domains[x] & {word} for x, word in problem["assignment"].items()}
        reference.ac3(csp, domains)
        return problem | {"domains": {x: sorted(domains[x]) for x in slots(*problem["grid"])}}


def _broken_rules(csp: CSP, assignment: Mapping[str, str]) -> set[str]:
    pairs = list(combinations(assignment.items(), 2))
    try:
        crossings_agree = all(csp.allows(x, a, y, b) for (x, a), (y, b) in pairs)
    except IndexError:  # A word is too short to reach its crossing.
        crossings_agree = False
    kept = {
        "length": all(word in csp.domains[x] for x, word in assignment.items()),
        "repeat": all(a != b for (_, a), (_, b) in pairs),
        "crossing": crossings_agree,
    }
    return {rule for rule in kept if not kept[rule]}


class Constraints(Steps):
    settings_class, convention_class = CspSettings, Functions
    takes_call = True

    def problems(self) -> Iterator[str]:
        yield from super().problems()
        if self._convention.form.is_printed and not isinstance(self.settings, ColouringSettings):
            yield "the answer of this step cannot be read from what it prints; remove `answer`"

    def _families(self) -> Mapping[str, Callable[[Dice], Problem]]:
        return {name: partial(self._draw, each) for name, each in problems.CSP_FAMILIES.items()}

    def _families_of_scale(self, *, large: bool) -> Mapping[str, Callable[[Dice], Problem]]:
        if self._step == "forward_check":
            return {}
        variables = problems.LONGEST_CHAIN if large else 8
        values = problems.MOST_VALUES if self._step in HEURISTICS else problems.MOST_PAIRED_VALUES
        big = problems.big_domains if self._step == "select_variable" else problems.big_neighbour
        families = {"big domains": partial(big, values if large else 20)}
        if chain := {"ac3": problems.chain, "backtrack": problems.forced_chain}.get(self._step):
            families["long chains"] = partial(chain, variables)
        if self._step in ("ac3", *HEURISTICS):
            families["many neighbours"] = partial(problems.star, variables)
        return {name: partial(self._with_arguments, each) for name, each in families.items()}

    def _contrasts(self, dice: Dice) -> Iterator[Problem]:
        yield from super()._contrasts(dice)
        if self._step == "select_variable":
            yield from (contrasts.with_a_settled_hub(dice) for _ in range(2 * ENOUGH))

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
