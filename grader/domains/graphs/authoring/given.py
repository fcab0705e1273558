"""A search of a graph that is handed over whole, as lab handouts do: one goal, small whole costs,
and states that are single letters or numbers."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice
from math import inf
from typing import Any

from grader.contract.kind import public_dice
from grader.contract.models import Model, first_failed
from grader.core.case import Case, Numbers, Outcome, Run
from grader.core.dice import Dice
from grader.domains.graphs import notation
from grader.domains.graphs.authoring import families, graphs
from grader.domains.graphs.authoring.search import GraphSearch, SearchModels
from grader.domains.graphs.conventions.given import GivenGraphConvention
from grader.domains.graphs.conventions.search import STOPPED
from grader.domains.graphs.search.judge import SearchJudge
from grader.domains.graphs.search.mistakes import STATED_MISTAKES
from grader.domains.graphs.search.stated import StatedAssessment
from grader.domains.graphs.settings import GivenGraphSettings
from grader.domains.graphs.worlds.graph import Graph
from reference.graph_search import distances
from reference.mistakes.graph_search import Search

_ANSWERS = ({"path"}, {"path", "cost"}, {"cost"}, {"order"}, {"distances"})
_LEFT_OUT = (*families.OF_SCALE, "fractions", "no end", "several goals")
_LETTERS = "ABCDEFGHJKLMNPQRSTUVWXYZ"
_RANDOM_PER_FAMILY, _RANDOM_PROBES = 12, 60
# How many random graphs are tried on a mistake, before it is taken to be harmless in this form.
_GRAPHS_TRIED = 120


class GivenGraphSearch(GraphSearch):
    settings_class, takes_call = GivenGraphSettings, True
    settings: GivenGraphSettings

    @cached_property
    def convention(self) -> GivenGraphConvention:
        return GivenGraphConvention(self.task)

    def judge(self) -> SearchJudge:
        convention: Any = self.convention
        return SearchJudge(convention, StatedAssessment, STATED_MISTAKES)

    def _problems_with_the_answer(self) -> Iterator[str]:
        settings, points, uses = self.settings, self.task.points, self.convention.form.uses
        returns = set(settings.returns)
        if returns not in _ANSWERS:
            yield '`returns` lists "path", "cost" or both, or else "order" or "distances" alone'
        if not uses["graph"]:
            yield 'add "graph" to `arguments` or `globals`'
        if settings.algorithm == "a_star" and not uses.keys() & {"estimates", "heuristic"}:
            yield 'add "estimates" or "heuristic" to `arguments` or `globals`'
        if settings.states == "letters" and settings.interface in ("list", "matrix"):
            yield f"the states of a {settings.interface} are numbers; remove `states`"
        if settings.weighted and settings.successors in ("names", "set") and not uses["costs"]:
            yield f'`successors = "{settings.successors}"` holds no costs; set `weighted = false`'
        if returns == {"order"} and points.keys() != {"order"}:
            yield "give all the points to `order`, as that is the whole answer"
        if returns == {"order"} and not settings.consistent:
            yield "remove `consistent`, as an order lists each state once and so cannot reopen one"
        if returns <= {"cost", "distances"} and ("path" in points or not settings.is_optimal):
            yield "a cost alone needs an algorithm that finds the best, and no points for `path`"
        if returns == {"distances"} and (uses["goal"] or "expansions" in points):
            yield 'a search for every distance has no "goal", and no points for `expansions`'
        if "expansions" in points and not settings.is_optimal:
            yield "remove the points for `expansions`, as looking a state up again is not seen"
        is_seen = settings.interface in ("dict", "list") and settings.consistent
        if points.keys() & {"order", "expansions"} and not (is_seen or returns == {"order"}):
            yield (
                "remove the points for `order` and `expansions`, which are seen only in a dict "
                "or a list, and only where no state is reopened"
            )
        if not settings.early_goal_test:
            yield "remove `early_goal_test`, which cannot be judged in a graph that is given whole"

    @cached_property
    def _has_goal(self) -> bool:
        return "order" not in self.settings.returns or bool(self.convention.form.uses["goal"])

    @cached_property
    def _families(self) -> list[str]:
        left_out = set(_LEFT_OUT)
        if not self._allows_start_as_goal:
            left_out.add("start is a goal")
        return [name for name in families.families(self.settings) if name not in left_out]

    @property
    def _allows_start_as_goal(self) -> bool:
        return self.settings.start_is_goal and bool(self.convention.form.uses["goal"])

    def _in_form(self, graph: Graph) -> Graph:
        """The same graph as far as the task's rules allow, with an entry for every state."""
        settings, edges = self.settings, list(graphs.edges_of(graph))
        unit = 4 if any(cost % 1 for _, _, cost in edges) else 1
        reached = distances([graph.start], lambda state: graph.edges.get(state, ()))
        states = notation.states_of(graph) if settings.no_path else list(reached)
        table: dict[str, dict[str, float]] = {state: {} for state in states}
        for at, to, cost in edges:
            # Both ways, an edge into the reached states would lead out of them too.
            is_kept = at in reached or (at in table and (settings.directed or to not in reached))
            if is_kept and at != to and to not in table[at]:
                table[at][to] = int(unit * cost) if settings.weighted else 1
                if not settings.directed:
                    table[to][at] = table[at][to]
        goals = tuple(goal for goal in graph.goals if goal in table)[:1] if self._has_goal else ()
        estimates = {state: int(unit * graph.estimate(state)) for state in states}
        return graphs.with_valid_estimates(Graph(table, graph.start, goals, estimates), settings)

    def _named(self, graph: Graph, dice: Dice | None) -> Graph:
        """Without `dice`, letters stay as they are, and numbers follow the states' order."""
        uses, is_numbered = self.convention.form.uses, self.settings.states == "numbers"
        states = list(dict.fromkeys([graph.start, *graph.edges]))
        pool = list(map(str, range(len(states)))) if is_numbered else list(_LETTERS)
        fixed = {}
        if not uses["goal"] and graph.goals and "distances" not in self.settings.returns:
            fixed[graph.goals[0]] = pool[-1] if is_numbered else "G"
        if not uses["start"]:
            fixed[graph.start] = "0" if is_numbered else "S"
        free = [
            name for name in (dice.shuffled(pool) if dice else pool) if name not in fixed.values()
        ]
        names = (
            dict(zip((state for state in states if state not in fixed), free, strict=False)) | fixed
        )
        named = graphs.renamed(graph, names) if dice or is_numbered else graph
        first = None if uses["start"] else named.start
        order = sorted(notation.states_of(named), key=lambda name: (name != first, len(name), name))
        edges = {state: named.edges.get(state, {}) for state in order}
        if self.settings.interface == "matrix":  # It has the successors in order too.
            edges = {s: {to: each[to] for to in order if to in each} for s, each in edges.items()}
        return named._replace(edges=edges)

    def _case(self, family: str, graph: Graph) -> Case:
        case = graphs.make_case(family, graph, self.settings)
        return Case(family, self.convention.visible(graph), Numbers(), case.expected)

    def _cases(self, draw: Callable[..., list[Graph]], dice: Dice) -> list[Case]:
        settings = replace(
            self.settings, random_cases=self.settings.random_cases or _RANDOM_PER_FAMILY
        )
        return [
            self._case(family, self._named(self._in_form(graph), dice.split((family, number))))
            for family in self._families
            for number, graph in enumerate(draw(family, settings, dice.split(family)))
        ]

    @cached_property
    def _sample(self) -> list[Case]:
        """The patterns, and then random graphs."""
        dice = public_dice(self.task)
        rounds = (self.cases(dice.split(number)) for number in range(_GRAPHS_TRIED))
        random = islice((case for each in rounds for case in each), _GRAPHS_TRIED)
        return [*super().public_cases(dice), *random]

    def first_failed(self, model: Model) -> Case | None:
        return first_failed(self.judge(), model, self._sample)

    def public_cases(self, dice: Dice) -> list[Case]:
        """The patterns, and a graph for each known mistake that they miss in this form."""
        failed = (self.first_failed(model) for model in self.models().wrong() if model.usual)
        cases = [*super().public_cases(dice), *filter(None, failed)]
        return list({case.visible: case for case in cases}.values())

    def sample_cases(self, dice: Dice) -> list[Case]:
        return [*super().public_cases(public_dice(self.task)), *self.cases(dice)]

    def questions(self, case: Case) -> Sequence[str]:
        return ()

    def probes(self, public_cases: Sequence[Case]) -> Sequence[Case]:
        """With only the answer to go by, it takes random graphs too to tell mistakes apart."""
        cases = (*public_cases, *self._sample[-_RANDOM_PROBES:])
        return list(filter(None, (self.example(self.tidied(c.expected.graph)) for c in cases)))

    def tidied(self, graph: Graph) -> Graph:
        """Where edges lead both ways, one that was taken away in one direction goes in both."""
        if not self.settings.directed:
            back = graph.edges
            edges = {s: {to: c for to, c in back[s].items() if s in back.get(to, ())} for s in back}
            graph = graph._replace(edges=edges)
        tidy = graphs.tidied(graph)
        if not tidy.goals:
            tidy = tidy._replace(goals=("G",))
        return self._named(self._in_form(tidy), None)

    def example(self, graph: Graph) -> Case | None:
        return None if self._why_not_allowed(graph) else self._case("example", graph)

    def _why_not_allowed(self, graph: Graph) -> str:
        if graph.start in graph.goals and not self._allows_start_as_goal:
            return "the start may not be the goal in this task; choose another"
        return graphs.why_not_allowed(graph, self.settings) if self._has_goal else ""

    def own_case(self, written: Mapping[str, Any], family: str) -> Case:
        graph = notation.read(written if self._has_goal else {**written, "goals": []})
        if graph.endless or graph.values or len(graph.goals) > 1:
            raise ValueError(
                "a graph that is given whole has one goal, and no `endless` or `values`"
            )
        if len(notation.states_of(graph)) > len(_LETTERS):
            raise ValueError(f"a graph that is given whole has at most {len(_LETTERS)} states")
        if problem := self._why_not_allowed(graph):
            raise ValueError(problem)
        uses = self.convention.form.uses
        keeps_names = (
            uses["start"] and uses["goal"] and max(map(len, notation.states_of(graph))) == 1
        )
        return self._case(
            family, self._named(self._in_form(graph), None if keeps_names else Dice(""))
        )

    def shrinker(self) -> graphs.GraphShrinker:
        return _Shrinker(self)

    def models(self) -> SearchModels:
        return self._models

    @cached_property
    def _models(self) -> SearchModels:
        return _Models(self)

    def rules(self) -> Iterator[str]:
        settings, points = self.settings, self.task.points
        if not settings.no_path:
            yield "Every state can be reached from the start."
        elif "order" in settings.returns:
            yield "Some states may not be reachable. Leave those out."
        else:
            yield "There may be no path. Then give `None`, -1 or infinity, or say so in words."
        if self._allows_start_as_goal:
            yield "The start may be the goal."
        if settings.weighted:
            yield "Costs are positive whole numbers, and no path costs 999."
        yield from self._about_the_heuristic()
        if "cost" in points and "path" in settings.returns:
            best = "has the fewest steps" if settings.counts_steps else "is the cheapest"
            yield f"`cost`: your path {best}."
        if "order" in settings.returns:
            yield "To visit a state is to *expand* it. Stop at the goal, if you are given one."
        elif points.keys() & {"order", "expansions"}:
            yield (
                "The first time that you look a state up, as in `graph[state]`, you *expand* it. "
                "So do not look ahead. If you go through the whole graph first, the order cannot "
                "be seen, and a right answer earns these points too."
            )
        if "order" in points:
            yield "A state is *waiting* once you have met it and until you expand it."
            yield from self._about_the_order()
        if "expansions" in points:
            yield "`expansions`: expand no state that ranks after the best path's goal."


class _Shrinker(graphs.GraphShrinker):
    def __init__(self, kind: GivenGraphSearch) -> None:
        super().__init__(kind.settings)
        self._kind = kind

    def _tidied(self, graph: Graph) -> Graph:
        return self._kind.tidied(graph)

    def _case_if_allowed(self, graph: Graph) -> Case | None:
        return self._kind.example(graph)


class _Models(SearchModels):
    def __init__(self, kind: GivenGraphSearch) -> None:
        super().__init__(kind.task)
        self._kind = kind

    def _is_permitted(self, style: Search) -> bool:
        """An order lists each state once, so a search may not take one up again."""
        repeats = "order" in self.settings.returns and style.closing not in ("taken", "met")
        return super()._is_permitted(style) and not repeats

    def wrong(self) -> Sequence[Model]:
        return self._wrong

    @cached_property
    def _wrong(self) -> Sequence[Model]:
        """A mistake that cannot show in this form is left out, so that no code gets its name."""
        models = super().wrong()
        firsts = {model.name: model for model in reversed(models)}
        shown = {name for name, model in firsts.items() if self._kind.first_failed(model)}
        return [replace(m, usual=m is firsts[m.name]) for m in models if m.name in shown]

    def _run(self, search: Search, case: Case) -> Run:
        run = super()._run(search, case)
        if run.answer == STOPPED:
            return Run(Outcome.TIMEOUT)
        path, numbers, _ = run.answer
        if "order" in self.settings.returns:
            found = case.expected.graph.goals if path and case.expected.best < inf else ()
            return Run(Outcome.RETURNED, [[*run.trace, *found], [], None])
        path = path if "path" in self.settings.returns else None
        return Run(Outcome.RETURNED, [path, numbers, list(dict.fromkeys(run.trace))])
