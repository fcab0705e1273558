"""Map colouring alone: the steps of `csp`, on maps that are handed over as plain data."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from itertools import combinations, count, islice, pairwise
from typing import Any

from grader.contract.kind import public_dice
from grader.contract.models import Model, first_failed
from grader.core.case import Case, Outcome, Run
from grader.core.dice import Dice
from grader.core.tasks import Call
from grader.domains.csp.authoring.kinds import Constraints
from grader.domains.csp.authoring.models import StepModels
from grader.domains.csp.colouring import Colouring
from grader.domains.csp.convention import Functions, Problem, StepConvention
from grader.domains.csp.settings import ColouringSettings
from grader.sandbox.child.plain import plain
from reference import csp as reference
from reference.mistakes.csp import greedy_colouring

_LETTERS = "ABCDEFGHJKLMN"
# How many maps are tried on a mistake, before it is taken to be harmless in a colouring.
_MAPS_TRIED = 60


class MapColouring(Constraints):
    settings_class, convention_class = ColouringSettings, Colouring
    settings: ColouringSettings
    _convention: Colouring

    def __init__(self, task: Any, scripts: Mapping[str, str]) -> None:
        super().__init__(task, scripts)
        self._models = _ColouringModels(self._for_models(), self._can_fail)

    def _for_models(self) -> StepConvention:
        return Functions(replace(self.task, call=Call()))

    def problems(self) -> Iterator[str]:
        yield from super().problems()
        colours, uses = self.settings.colours, self._convention.form.uses
        if not 2 <= len(set(colours)) == len(colours) <= 5 or len(set(map(type, colours))) > 1:
            yield "under `colours`, list two to five different names, or as many numbers"
        if not uses.keys() & {"neighbours", "matrix", "edges"}:
            yield 'add "neighbours", "matrix" or "edges" to `arguments` or `globals`'
        if "effort" in self.task.points:
            yield 'remove the points for `effort`, which only `kind = "csp"` has problems for'
        if self._convention.form.is_printed and self._step != "backtrack":
            yield "only a whole colouring can be read from what is printed; remove `answer`"

    @cached_property
    def _counts(self) -> Sequence[int]:
        """How many colours a map may have."""
        most = len(self.settings.colours)
        is_told = self._convention.passes_colours or self._convention.form.uses["m"]
        return sorted({2, min(3, most), most}) if is_told else [most]

    def _families(self) -> Mapping[str, Callable[[Dice], Problem]]:
        maps = {"few borders": self._sparse, "many borders": self._dense}
        if self._step != "backtrack":
            return {name: partial(self._draw, each) for name, each in maps.items()}
        maps["choices to take back"] = self._misleading
        families = {name: partial(self._first, each, True) for name, each in maps.items()}
        if self.settings.no_solution:
            families["too few colours"] = partial(self._first, self._dense, False)
        return dict(families)

    def _families_of_scale(self, *, large: bool) -> Mapping[str, Callable[[Dice], Problem]]:
        return {}

    def _first(self, draw: Callable[[Dice], Problem], is_solvable: bool, dice: Dice) -> Problem:
        maps = (draw(dice) for _ in count())
        return next(each for each in maps if self._is_solvable(each) == is_solvable)

    def _is_solvable(self, problem: Problem) -> bool:
        return reference.backtrack(self._convention.network(problem)) is not None

    def _map(self, size: int, colours: int, borders: Sequence[tuple[int, int]]) -> Problem:
        is_numbered = self.settings.regions == "numbers"
        names = list(map(str, range(size))) if is_numbered else list(_LETTERS[:size])
        return {
            "domains": {name: sorted(self.settings.colours[:colours]) for name in names},
            "constraints": [[names[a], "!=", names[b]] for a, b in borders],
        }

    def _sparse(self, dice: Dice) -> Problem:
        size = dice.between(3, 7)
        borders = [pair for pair in combinations(range(size), 2) if dice.chance(0.3)]
        return self._map(size, dice.pick(self._counts), borders or [(0, 1)])

    def _dense(self, dice: Dice) -> Problem:
        colours = dice.pick(self._counts)
        size = dice.between(colours + 1, colours + 3)
        borders = [
            pair for pair in combinations(range(size), 2) if dice.chance(0.2 + 0.14 * colours)
        ]
        return self._map(size, colours, borders or [(0, 1)])

    def _misleading(self, dice: Dice) -> Problem:
        """It can be coloured, but not by giving each region in turn its first free colour."""
        colours = dice.pick(self._counts)
        while True:
            size = dice.between(colours + 2, colours + 5)
            hidden = dice.shuffled([region % colours for region in range(size)])
            apart = [(a, b) for a, b in combinations(range(size), 2) if hidden[a] != hidden[b]]
            problem = self._map(size, colours, [pair for pair in apart if dice.chance(0.65)])
            if greedy_colouring(self._convention.network(problem)) is None:
                return problem

    def _settled(self, problem: Problem) -> Problem:
        """A map that has lost a numbered region is numbered afresh."""
        names = {old: str(at) for at, old in enumerate(problem["domains"])}
        if self.settings.regions != "numbers" or all(a == b for a, b in names.items()):
            return problem
        renamed: Problem = {key: names[problem[key]] for key in "xy" if key in problem}
        for key in problem.keys() & {"domains", "pruned", "assignment"}:
            renamed[key] = {names[x]: value for x, value in problem[key].items()}
        borders = [[names[x], relation, names[y]] for x, relation, y in problem["constraints"]]
        return problem | renamed | {"constraints": borders}

    def _why_no_map(self, problem: Problem) -> str:
        palettes = [set(self.settings.colours[:number]) for number in self._counts]
        domains = list(self._convention.network(problem).domains.values())
        if any(relation != "!=" for _, relation, _ in problem["constraints"]):
            return 'every constraint of a map is "!="'
        if any(a != b for a, b in pairwise(domains)) or domains[0] not in palettes:
            return "every region starts with the same colours, which are the first of `colours`"
        is_unfair = self._step == "backtrack" and not self.settings.no_solution
        return "the map cannot be coloured" if is_unfair and not self._is_solvable(problem) else ""

    def _if_fair(self, family: str, problem: Problem) -> Case | None:
        is_a_map = len(problem["domains"]) > 2 and not self._why_no_map(problem)
        return super()._if_fair(family, problem) if is_a_map else None

    def own_case(self, written: Mapping[str, Any], family: str) -> Case:
        case = super().own_case(written, family)
        if problem := self._why_no_map(case.visible):
            raise ValueError(problem)
        return case

    def sample_cases(self, dice: Dice) -> list[Case]:
        return self.cases(dice)

    @cached_property
    def _sample(self) -> list[Case]:
        families, dice = self._families(), public_dice(self.task)
        places = ((index, name) for index in count() for name in families)
        return [self._drawn(families, dice, *place) for place in islice(places, _MAPS_TRIED)]

    def _can_fail(self, model: Model) -> bool:
        return first_failed(self.judge(), model, self._sample) is not None

    def probes(self, public_cases: Sequence[Case]) -> Sequence[Case]:
        """The signs of a mistake are looked for in a search that has `csp`'s own arguments."""
        return [*public_cases, *self._sample[: _MAPS_TRIED // 3]]


class _ColouringModels(StepModels):
    def __init__(self, convention: StepConvention, can_fail: Callable[[Model], bool]) -> None:
        super().__init__(convention)
        self._can_fail = can_fail

    def wrong(self) -> Sequence[Model]:
        return self._wrong

    @cached_property
    def _wrong(self) -> Sequence[Model]:
        if self._step == "backtrack":
            return [Model("first-value-only", self._greedily)]
        return list(filter(self._can_fail, super().wrong()))

    def _greedily(self, case: Case) -> Run:
        found = greedy_colouring(self._convention.network(case.visible))
        return Run(Outcome.RETURNED, plain((found, [], [])))
