"""The cases, models and judge of a search on a `Game`."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property, partial
from itertools import cycle, islice
from typing import Any, NamedTuple

from grader.contract.diagnostics import Shrinker
from grader.contract.kind import Kind, by_family, public_dice
from grader.contract.models import Model, Models
from grader.contract.scoring import settled_verdicts
from grader.core.cache import Cache
from grader.core.case import Run
from grader.core.dice import Dice
from grader.core.errors import InputError
from grader.core.text import listing
from grader.domains.positions.authoring import aims, rules
from grader.domains.positions.authoring.cases import EXAMPLE, INNER_TRANSPOSITIONS, CaseMaker
from grader.domains.positions.authoring.models import (
    DeepeningModels,
    SearchModels,
    may_cut,
)
from grader.domains.positions.authoring.shapes import MOST_NODES, SMALL, Catalogue, found_at
from grader.domains.positions.authoring.values import FEWEST_WHOLE_STEPS, Scale
from grader.domains.positions.convention import PositionConvention, position_tree
from grader.domains.positions.deepening import DeepeningAssessment
from grader.domains.positions.endings import EndingAssessment, EndingJudge
from grader.domains.positions.judge import SHORT_OF_AN_AIM, PositionAssessment, PositionJudge
from grader.domains.positions.mistakes import mistakes_for
from grader.domains.positions.settings import PositionSettings
from grader.domains.rules.authoring.positions import (
    Explorer,
    own_position,
)
from grader.domains.trees.authoring.shrinking import complexity
from grader.domains.trees.search import TreeCase

_PUBLIC_PER_FAMILY = 3
# Public cases are added from so many draws, until each known mistake fails on so many.
_DRAWS, _EXPOSURES = 400, 2
# How many cases aim at each of these criteria: public ones, and hidden ones.
_AIMED = {"ordering": (10, 10), "cache": (12, 9), "deepening": (24, 40)}
_AIMS = {
    "ordering": aims.ordering_cases,
    "cache": aims.cache_cases,
    "deepening": aims.deepening_cases,
}
_ONLY_AIMED = {"moves-not-ordered": "ordering", "cache-never-used": "cache"}
_WHAT_IS_LACKING = {
    "ordering": "in which sorting the moves saves much",
    "cache": "in which two orders of moves reach one position above the limit",
    "deepening": "that is three moves deep or more, and in which no position comes back",
}


class _Covering(NamedTuple):
    """
    cases     the public ones
    telling   those of them on which the known mistakes were seen to fail
    harmless  the known mistakes that this game leaves no room for
    """

    cases: list[TreeCase]
    telling: list[TreeCase]
    harmless: set[str]


class PositionSearch(Kind[PositionSettings]):
    """A subclass supplies the game."""

    @abstractmethod
    def explorer(self) -> Explorer: ...

    @abstractmethod
    def catalogue(self) -> Catalogue: ...

    @cached_property
    @abstractmethod
    def convention(self) -> PositionConvention: ...

    @cached_property
    def maker(self) -> CaseMaker:
        maker, file = CaseMaker(self.convention, self.catalogue()), self.settings.game
        if maker.catalogue.utilities.outcomes < 2:
            raise InputError(f"{file}: every game that was played had the same `utility`; check it")
        if not self.convention.to_the_end and maker.scale.steps < FEWEST_WHOLE_STEPS:
            raise InputError(
                f"task {self.task.name}: too few whole numbers lie between the game's utilities; "
                "remove `whole_numbers`, or make a win worth more"
            )
        return maker

    def judge(self) -> PositionJudge:
        convention = self.convention
        mistakes = mistakes_for(convention)
        if convention.to_the_end:
            return EndingJudge(convention, EndingAssessment, mistakes)
        assessment = DeepeningAssessment if convention.deepens else PositionAssessment
        return PositionJudge(convention, assessment, mistakes)

    def background(self) -> Sequence[str]:
        return list(rules.background(self.convention, self.maker.scale))

    def rules(self) -> Iterator[str]:
        return rules.for_the_handout(self.convention)

    def shrinker(self) -> Shrinker[TreeCase]:
        return _SmallerPositions(self.maker)

    def models(self) -> Models[Any]:
        return self._models

    @cached_property
    def _models(self) -> Models[Any]:
        if self.convention.deepens:
            return DeepeningModels(self.convention)
        return SearchModels(self.maker, lambda model: model.name not in self._public.harmless)

    def cases(self, dice: Dice) -> list[TreeCase]:
        cases = self._aimed(dice, is_hidden=True)
        if not self.convention.deepens:
            cases += self.maker.sample(dice, max(self.settings.cases, len(self.maker.families)))
        return cases

    def public_cases(self, dice: Dice) -> list[TreeCase]:
        return self._public.cases

    def spare_cases(self, dice: Dice) -> list[TreeCase]:
        """Smaller ones first. A faulty cache shows on few trees, so transpositions get more
        draws."""
        cases = list(self.maker.sample(dice, _DRAWS))
        if (pair := self.maker.families.get(INNER_TRANSPOSITIONS)) and may_cut(self.convention):
            family, shapes = pair
            for index, shape in zip(range(_DRAWS), cycle(shapes)):
                own = dice.split(("more", index))
                cases.append(self.maker.drawn(family.name, shape, family.values, own))
        return sorted(cases, key=lambda case: case.expected.tree.size > SMALL)

    @cached_property
    def _public(self) -> _Covering:
        task = self.task
        key = repr((type(self), list(task.points), task.name, self.settings, self.materials))
        return Cache(key).get_or_make("public cases", self._covering_cases)

    def _covering_cases(self) -> _Covering:
        dice, judge = public_dice(self.task), self.judge()
        aimed = self._aimed(dice, is_hidden=False)
        if self.convention.deepens:
            return _Covering(aimed, [], set())
        if not (count := _PUBLIC_PER_FAMILY * len(self.maker.families)):
            raise self._lacking("of a size that can be judged")
        usual, added, harmless = list(self.maker.sample(dice, count)), list[TreeCase](), set()
        spare = cache(partial(self.spare_cases, dice.split("spare")))

        def failing(model: Model, cases: Iterable[TreeCase], count: int) -> list[TreeCase]:
            def fails(case: TreeCase) -> bool:
                marks = judge.assess(case, model.run(case)).verdict.marks.values()
                return any(not each.passed and each.reason not in SHORT_OF_AN_AIM for each in marks)

            return list(islice(filter(fails, cases), count))

        models = SearchModels(self.maker, lambda model: True)
        for model in models.wrong():
            # With no values to vary, a rare form of a mistake shows on few positions.
            is_rare = self.convention.to_the_end and model.style == models.wrong()[0].style
            if not (model.usual or is_rare):
                continue
            wanted = _EXPOSURES if model.usual else 1
            found = failing(model, [*added, *usual], wanted)
            if len(found) < wanted and model.name not in _ONLY_AIMED:
                found = [*found, *failing(model, spare(), wanted)]
            added += [case for case in dict.fromkeys(found) if case not in added]
            criterion = _ONLY_AIMED.get(model.name, "pruning")
            if model.usual and not (found or _loses_points(judge, model, aimed, criterion)):
                harmless.add(model.name)
        cases = list(dict.fromkeys([*usual, *added, *aimed]))
        self._require_every_criterion(judge, cases)
        if "pruning" in self.task.points and "never-prunes" in harmless:
            raise self._lacking("on which alpha-beta reads other positions than minimax")
        return _Covering(cases, added, harmless)

    def _require_every_criterion(self, judge: PositionJudge, cases: Sequence[TreeCase]) -> None:
        right = SearchModels(self.maker, lambda model: True).right()[0]
        tested = {
            name for case in cases for name in judge.assess(case, right.run(case)).verdict.marks
        }
        for criterion in self.task.points.keys() - tested:
            raise self._lacking(f"on which `{criterion}` can be judged")

    def _aimed(self, dice: Dice, *, is_hidden: bool) -> list[TreeCase]:
        cases: list[TreeCase] = []
        for criterion in self.task.points.keys() & _AIMS.keys():
            count = _AIMED[criterion][is_hidden]
            found = list(islice(_AIMS[criterion](self.maker, dice.split(criterion), count), count))
            if len(found) < count // 2 and not is_hidden:
                raise self._lacking(f"{_WHAT_IS_LACKING[criterion]}, as `{criterion}` needs")
            cases += found
        if self.convention.to_the_end and "pruning" in self.task.points and not is_hidden:
            for kind in aims.kinds_of_cut(self.maker):
                if not (found := aims.cut_cases(self.maker, kind, dice.split(kind))):
                    advice = 'set `ties = "prune"` under [tasks.pruning], add a depth limit, '
                    raise self._lacking(f"on which every right search shows {kind}", advice)
                cases += found
        return sorted(cases, key=lambda case: case.family)

    def _lacking(self, what: str, advice: str = "") -> InputError:
        return InputError(
            f"task {self.task.name}: play in {self.settings.game} met too few positions with a "
            f"tree {what}. Trees have up to {MOST_NODES} nodes. To go on, {advice}try another size "
            "of board, or remove those points"
        )

    def probes(self, public_cases: Sequence[TreeCase]) -> Sequence[TreeCase]:
        size = self.shrinker().size
        families = [sorted(family, key=size) for family in by_family(public_cases)]
        if self.convention.deepens:
            return public_cases
        probes = list(self._public.telling)
        for family in families:
            aim = position_tree(family[0].expected.tree).aim
            if aim.criterion:
                probes += family[::2] if aim.cut else family
            else:
                small = [case for case in family if case.expected.tree.size <= 2 * SMALL]
                probes += small or family[:1]
        return probes

    def own_case(self, written: Mapping[str, Any], family: str) -> TreeCase:
        """Its estimates follow from its moves."""
        if self.convention.deepens:
            raise ValueError("a task that deepens takes none; remove them")
        is_limited, depth = self.settings.depth_limited, written.get("depth")
        position = own_position(self.explorer(), written, ["depth"] if is_limited else [])
        if is_limited and (type(depth) is not int or depth < 1):
            raise ValueError("give `depth`, a whole number from 1 up")
        if (found := found_at(position, depth)) is None:
            raise ValueError(
                f"its tree must have at most {MOST_NODES} nodes, and a finite best move"
            )
        if not self.maker.allowed([found]):
            keys = listing(["`min_root`", "`repeated_turns`", "`finished_root`"], "or")
            raise ValueError(f"this position needs {keys} to be true")
        return self.maker.drawn(
            family, found.shape, Scale.mixed, Dice(repr((position.line, depth)))
        )


def _loses_points(
    judge: PositionJudge, model: Model, cases: Sequence[TreeCase], criterion: str
) -> bool:
    runs = [model.run(case) for case in cases]
    judge = judge.fitted(cases, runs)
    verdicts = settled_verdicts(judge, judge.assess_all(cases, runs))
    return any(criterion in verdict.failed for verdict in verdicts)


class _SmallerPositions(Shrinker[TreeCase]):
    def __init__(self, maker: CaseMaker) -> None:
        self._maker = maker

    def size(self, case: TreeCase) -> tuple[float, ...]:
        tree = case.expected.tree
        summary = MOST_NODES if position_tree(tree).shape.is_summary else 0
        return summary + tree.size, *complexity(tree.root, tree.depth)[2:]

    def simpler(self, case: TreeCase) -> Iterator[TreeCase]:
        """A real tree cannot be cut down. So smaller ones are tried, the smallest first."""
        if case.family == EXAMPLE or position_tree(case.expected.tree).aim.criterion:
            return iter(())
        limit = self.size(case)
        return (each for each in self._maker.examples if self.size(each) < limit)

    def disproving(self, case: TreeCase, run: Run) -> Iterator[TreeCase]:
        tree, scale = position_tree(case.expected.tree), self._maker.scale
        unread = {tree.states[leaf] for leaf in tree.leaves}.difference(run.trace)
        for extreme in (scale.at(scale.steps), scale.at(-scale.steps)):
            values = [extreme if n in unread else value for n, value in enumerate(tree.values)]
            yield self._maker.case(case.family, tree.shape, values, tree.aim)
