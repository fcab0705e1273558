"""Making the cases of one step of a solver, for either kind of task."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from inspect import getsource
from itertools import count, cycle, islice, takewhile
from math import ceil
from typing import Any, ClassVar

from grader.contract.kind import Kind, public_dice
from grader.contract.models import covering_cases
from grader.core.case import Case, Lookup
from grader.core.dice import Dice
from grader.core.tasks import Call, Task
from grader.core.text import listing
from grader.domains.csp.authoring import contrasts, problems
from grader.domains.csp.authoring.models import StepModels
from grader.domains.csp.authoring.promises import (
    RULES,
    agreeing,
    broken_promises,
    read_problem,
    rules_of,
)
from grader.domains.csp.authoring.shrinking import ProblemShrinker, counted_from_one
from grader.domains.csp.convention import (
    ARGUMENTS,
    HEURISTICS,
    PRUNING_STEPS,
    YES_OR_NO,
    Problem,
    StepConvention,
)
from grader.domains.csp.faults import LARGE
from grader.domains.csp.judge import Expected, StepAssessment, StepJudge
from grader.domains.csp.mistakes import MISTAKES
from grader.domains.csp.ranking_signs import forces_a_failure
from grader.domains.csp.settings import StepSettings
from grader.domains.csp.signs import WITH_A_TWIN
from reference import csp as reference
from reference.csp_definitions import DEFINITIONS
from reference.mistakes import csp as wrong
from reference.mistakes.csp_rankings import value_ranking, variable_ranking

_PUBLIC_PER_FAMILY, _PROBES_PER_FAMILY = 1, 11
_TRIES = 20
_LARGEST_SEARCH_PROBED = 8


class Steps(Kind[StepSettings]):
    convention_class: ClassVar[type[StepConvention]]

    @abstractmethod
    def _families(self) -> Mapping[str, Callable[[Dice], Problem]]:
        """Each draws a problem, with the step's arguments."""

    @abstractmethod
    def _families_of_scale(self, *, large: bool) -> Mapping[str, Callable[[Dice], Problem]]:
        """Like `_families`, for problems that are `large` in one way, or their small forms."""

    def _settled(self, problem: Problem) -> Problem:
        """The problem as the steps before this one would have left it."""
        return problem

    def __init__(self, task: Task[StepSettings], scripts: Mapping[str, str]) -> None:
        super().__init__(task, scripts)
        self._convention, self._step = self.convention_class(task), task.settings.step
        self._crossword = self._convention.all_different
        self._by_degree = task.settings.tie_break == "degree"
        self._models = StepModels(self._for_models())

    def _for_models(self) -> StepConvention:
        """They take the usual arguments."""
        return self.convention_class(replace(self.task, call=Call()))

    def judge(self) -> StepJudge:
        return StepJudge(self._convention, StepAssessment, MISTAKES)

    def models(self) -> StepModels:
        return self._models

    def shrinker(self) -> ProblemShrinker:
        return ProblemShrinker(partial(self._if_fair, "example"))

    def problems(self) -> Iterator[str]:
        own = [criterion for step, criterion in RULES if step == self._step]
        own = own[:1] if self._crossword and self._step == "backtrack" else own
        if not set(self.task.points) <= set(own):
            choices = listing([f"`{name}`" for name in own], "or")
            yield f"for `{self.settings.role}`, give points only to {choices}"
        if not self._by_degree and self._step != "select_variable":
            yield "remove `tie_break`, which is only for choosing a variable"
        if self._crossword and not self.task.method:
            yield f'name the class too, as in function = "CrosswordCreator.{self.settings.role}"'

    def rules(self) -> Iterator[str]:
        return rules_of(self.task, crossword=self._crossword)

    @property
    def uses_stand_ins(self) -> bool:
        """The first steps call no other, and could only cheat with a later one."""
        is_plain = self.settings.follow_through and not self._convention.has_own_call
        return is_plain and self._step not in PRUNING_STEPS[:2]

    def stand_in(self) -> Lookup | None:
        definition = self.settings.follow_through and DEFINITIONS.get(self._step)
        return (
            Lookup(definition=(definition.__name__, getsource(definition))) if definition else None
        )

    def public_cases(self, dice: Dice) -> list[Case]:
        # Luck at a tie can spare a student's search many of the cases that a model fails.
        exposures = 8 if self._step == "backtrack" else 2
        small = self._covering(dice, _PUBLIC_PER_FAMILY, exposures)
        return [*small, *self._of_scale(dice, large=True)]

    def cases(self, dice: Dice) -> list[Case]:
        families = self._small_families
        share = range(ceil(self.settings.cases / (len(families) or 1)))
        drawn = [self._drawn(families, dice, index, name) for index in share for name in families]
        return [*drawn, *self._of_scale(dice, large=False)]

    @property
    def _small_families(self) -> Mapping[str, Callable[[Dice], Problem]]:
        return self._families() if self.task.points.keys() - {"effort"} else {}

    def _of_scale(self, dice: Dice, *, large: bool) -> list[Case]:
        families = self._families_of_scale(large=large) if self._small_families else {}
        cases = [self._drawn(families, dice, 1, name) for name in families]
        if "effort" in self.task.points:
            cases.append(self._case(LARGE, problems.late_clashes(dice.split(LARGE))))
        return cases

    def _drawn(
        self, families: Mapping[str, Callable[[Dice], Problem]], dice: Dice, index: int, name: str
    ) -> Case:
        """Every second case is one on which doing nothing is wrong, if the family has such."""
        own = dice.split((name, index))
        fair = filter(None, (self._if_fair(name, families[name](own)) for _ in count()))
        tries = islice(fair, _TRIES if index % 2 == 0 else 0)
        return next(filter(self._takes_work, tries), None) or next(fair)

    def _takes_work(self, case: Case) -> bool:
        right, domains = case.expected.readings[0], case.visible["domains"]
        if self._step in PRUNING_STEPS:
            return all(right[1].values()) and right[1] != {x: sorted(domains[x]) for x in domains}
        if self._step in HEURISTICS:
            return bool(next(iter(right.values())) > min(right.values()))
        return self._step != "backtrack" or right is not None

    def _covering(self, dice: Dice, share: int, exposures: int) -> list[Case]:
        if not (families := self._small_families):
            return []
        draw = partial(self._drawn, families, dice)
        is_twofold = len(draw(0, next(iter(families))).expected.readings) > 1
        mistakes = [m for m in self._models.wrong() if m.usual and m.name != "no-inference"]
        readings = self._models.right() if is_twofold else ()
        return covering_cases(self.judge(), draw, [*families], share, mistakes, readings, exposures)

    def own_case(self, written: Mapping[str, Any], family: str) -> Case:
        problem = self._settled(read_problem(written, self._step, crossword=self._crossword))
        for promise in broken_promises(self._convention, problem):
            raise ValueError(promise)
        return self._case(family, problem)

    def _if_fair(self, family: str, problem: Problem) -> Case | None:
        problem = self._settled(problem)
        unfair = any(broken_promises(self._convention, problem))
        return None if unfair else self._case(family, problem)

    def _case(self, family: str, problem: Problem) -> Case:
        step, crossword = self._step, self._crossword
        networks = [
            self._convention.network(problem, distinct=each) for each in self._models.readings
        ]
        given = _given(problem)
        readings: list[Any]
        if step == "backtrack":
            solution = reference.backtrack(networks[0], *given, all_different=crossword)
            readings = [solution and {x: solution[x] for x in problem["domains"]}]
        elif step == "select_variable":
            variants = ["", "assigned-neighbours-counted"] if crossword else [""]
            variants = variants if self._by_degree else ["degree-ignored"]
            readings = [variable_ranking([variant], networks[0], *given) for variant in variants]
        elif step == "order_values":
            readings = [value_ranking((), csp, *given) for csp in networks]
        else:
            readings = [_defined(step, csp, problem.get("arcs"), *given) for csp in networks]
        wrong_rankings = [
            ranking
            for csp in (networks if problem.get("watch") else ())
            for ranking in wrong.wrong_rankings(step, csp, *given, **self._models.rules)
        ]
        return Case(family, problem, expected=Expected(readings, wrong_rankings))

    def probes(self, public_cases: Sequence[Case]) -> Sequence[Case]:
        """More than the public cases, as mistakes must also be told apart."""
        exposures = 16 if self._step == "backtrack" else 4
        dice, probes = public_dice(self.task), []
        further = (self._if_fair("example", each) for each in self._contrasts(dice.split("more")))
        for case in (*self._covering(dice, _PROBES_PER_FAMILY, exposures), *filter(None, further)):
            problem = case.visible | {"watch": True}
            if self._step == "backtrack" and len(problem["domains"]) > _LARGEST_SEARCH_PROBED:
                continue
            if twin := counted_from_one(problem):
                probes.append(self._case("example", twin))
            probes.append(self._case(WITH_A_TWIN if twin else "example", problem))
        return probes

    def _contrasts(self, dice: Dice) -> Iterator[Problem]:
        """Problems that only serve to tell mistakes apart."""
        if self._step == "select_variable":
            yield from contrasts.in_several_sizes(self._convention, self._varied(dice), dice)
        if self._step in HEURISTICS:
            yield from contrasts.forcing_each(self._varied(dice), self._forced_to_fail)

    def _varied(self, dice: Dice) -> Iterator[Problem]:
        """Endless problems for a heuristic, with domains of other sizes than the graded ones."""
        for family in cycle(self._families().values()):
            problem = family(dice)
            if all(problem["domains"].values()):
                yield contrasts.resized(problem, dice)
                yield contrasts.tied(problem)

    def _forced_to_fail(self, problem: Problem) -> list[bool]:
        """For each single fault of a heuristic, whether it must fail the problem."""
        if (case := self._if_fair("example", problem)) is None:
            return []
        csp, given = self._convention.network(problem), _given(problem)
        rankings = wrong.wrong_rankings(self._step, csp, *given, **self._models.rules)
        singles = takewhile(lambda form: len(form[0]) == 1, rankings)
        readings = case.expected.readings
        return [forces_a_failure(self._step, readings, ranking) for _, ranking in singles]


def _given(problem: Problem) -> list[Any]:
    """The domains, and then the step's other arguments."""
    domains = {x: set(values) for x, values in problem["domains"].items()}
    return [domains, *(problem[key] for key in ("assignment", "x", "y") if key in problem)]


def add_arguments(convention: StepConvention, problem: Problem, dice: Dice) -> None:
    wanted, csp = set(ARGUMENTS[convention.settings.step]), convention.network(problem)
    x, *others = dice.shuffled(csp.variables)
    if "assignment" in wanted:
        problem["assignment"] = assignment = {}
        for y in others[: dice.between(0, min(4, len(others) // 2 + 1))]:
            if values := problem["domains"][y]:
                assignment[y] = dice.pick([values[0], dice.pick(values)])  # The first may be 0.
                problem["domains"] = agreeing(csp, problem, convention.all_different)
        if wanted == {"assignment"} and dice.chance(0.6):  # Leave it to the degree.
            if dice.chance(0.5):  # As inference leaves them, and so smaller than any that is free.
                problem["domains"] |= {y: [a] for y, a in assignment.items()}
            free = {y: values for y, values in problem["domains"].items() if y not in assignment}
            fewest = min(map(len, free.values()))
            problem["domains"] |= {y: values[:fewest] for y, values in free.items()}
    if "x" in wanted:
        problem["x"] = x
    if convention.settings.step == "forward_check" and problem["domains"][x]:
        assignment[x] = dice.pick(problem["domains"][x])
        problem["domains"] |= {y: [a] for y, a in assignment.items()}
    if "y" in wanted:
        crossing = convention.all_different or dice.chance(0.85)
        problem["y"] = dice.pick((crossing and csp.neighbors(x)) or others)


def _defined(step: str, csp: Any, arcs: Any, domains: Any, *given: Any) -> Any:
    answer, changed = DEFINITIONS[step](csp, domains, *given)
    if arcs is not None and not any(reference.revise(csp, dict(domains), *arc) for arc in arcs):
        answer, changed = True, {}
    if step in YES_OR_NO:
        return answer
    return answer, {x: sorted(values) for x, values in (domains | changed).items()}
