"""A search task's cases, models and rules."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from grader.contract.kind import Kind
from grader.contract.models import Model, Models, both_changes, forms_of
from grader.core.case import Case, Lookup, Outcome, Run
from grader.core.dice import Dice
from grader.domains.graphs import notation
from grader.domains.graphs.authoring import families, graphs
from grader.domains.graphs.conventions.search import CONVENTIONS, STAND_IN, STOPPED
from grader.domains.graphs.search.judge import SearchAssessment, SearchJudge
from grader.domains.graphs.search.mistakes import MISTAKES, OF_ACTIONS, STATED_MISTAKES
from grader.domains.graphs.search.stated import StatedAssessment
from grader.domains.graphs.settings import SearchSettings
from grader.domains.graphs.worlds.graph import MOST_EXPANSIONS, Graph
from reference.mistakes.graph_search import Search, mistakes, right_styles
from reference.programs import program

_KEYS = {
    "breadth_first": "the fewest steps from the start",
    "uniform_cost": "the least cost so far, g",
    "a_star": "the least g + h, its cost so far plus its estimate",
    "greedy": "the least estimate, h",
}
_MET_AGAIN = {
    "either": "either moves to the newest batch or stays in its own; keep to one of the two",
    "moves": "moves to the newest batch",
    "stays": "stays in its own batch",
}
# Mistakes that are sure to show only if the task has this criterion.
_SHOWN_BY = {
    "expansions": ("not-checked-when-taken", "start-not-marked", "no-closed-set"),
    "order": (
        "queue-for-stack",
        "g-included",
        "h-ignored",
        "parents-h",
        "max-of-g-and-h",
        "h-subtracted",
    ),
}
# Mistakes that only help to name a failure. No case is made to catch them.
_RARE = ("only-own-path-remembered",)


class GraphSearch(Kind[SearchSettings]):
    settings_class = SearchSettings

    def problems(self) -> Iterator[str]:
        settings, points = self.settings, self.task.points
        if "cost" in points and not settings.is_optimal:
            yield f"remove the points for `cost`, as {settings.algorithm} promises no best path"
        if settings.is_optimal and not {"cost", "order"} & set(points):
            yield "give points to `cost` or `order`, or any search would pass"
        for key, is_set, algorithm in (
            ("met_again", settings.met_again != "either", "depth_first"),
            ("early_goal_test", not settings.early_goal_test, "breadth_first"),
            ("consistent", not settings.consistent, "a_star"),
        ):
            if is_set and settings.algorithm != algorithm:
                yield f'remove `{key}`, which is only for `algorithm = "{algorithm}"`'
        if not (settings.early_goal_test or "cost" in points):
            yield "give points to `cost`, as that is where `early_goal_test = false` is judged"
        yield from self._problems_with_the_answer()

    def _problems_with_the_answer(self) -> Iterator[str]:
        settings, returns = self.settings, set(self.settings.returns)
        if returns not in ({"actions"}, {"path"}, {"path", "cost"}):
            yield '`returns` may be ["actions"], ["path"] or ["path", "cost"] with this `interface`'
        if settings.interface != "problem" and not settings.lists_actions:
            yield f'remove `returns`, as `interface = "{settings.interface}"` has its own answer'

    def judge(self) -> SearchJudge:
        convention = CONVENTIONS[self.settings.interface](self.task)
        if self.settings.lists_actions:
            return SearchJudge(convention, SearchAssessment, MISTAKES)
        return SearchJudge(convention, StatedAssessment, STATED_MISTAKES)

    def models(self) -> SearchModels:
        return SearchModels(self.task)

    def shrinker(self) -> graphs.GraphShrinker:
        return graphs.GraphShrinker(self.settings)

    def stand_in(self) -> Lookup | None:
        """Berkeley's mazes call the searches. Only an optimal one has a stand-in, or code that
        needs a best path would get one from depth first."""
        is_called = self.settings.interface == "berkeley" and self.settings.is_optimal
        return Lookup({STAND_IN: True}) if is_called else None

    def public_cases(self, dice: Dice) -> list[Case]:
        return self._cases(families.public_graphs, dice)

    def cases(self, dice: Dice) -> list[Case]:
        return self._cases(families.hidden_graphs, dice)

    def questions(self, case: Case) -> Sequence[str]:
        return notation.states_of(case.expected.graph)

    def _cases(self, draw: Callable[..., list[Graph]], dice: Dice) -> list[Case]:
        return [
            graphs.make_case(family, graph, self.settings)
            for family in families.families(self.settings)
            for graph in draw(family, self.settings, dice.split(family))
        ]

    def probes(self, public_cases: Sequence[Case]) -> Sequence[Case]:
        """The patterns undisguised, and a maze."""
        settings = self.settings
        small = [name for name in families.families(settings) if name not in families.OF_SCALE]
        patterns = [graph for name in small for graph in families.pattern_graphs(name, settings)]
        maze = next(case.expected.graph for case in public_cases if case.family == "mazes")
        tidy = map(graphs.tidied, [*patterns, maze])
        valid = (graphs.with_valid_estimates(graph, settings) for graph in tidy)
        return [graphs.make_case("example", graph, settings) for graph in valid]

    def own_case(self, written: Mapping[str, Any], family: str) -> Case:
        graph, settings = notation.read(written), self.settings
        valid = graphs.with_valid_estimates(graph, settings)
        for state in graph.estimates:
            if settings.is_informed and valid.estimate(state) < graph.estimate(state):
                quality = "consistent" if settings.consistent else "admissible"
                raise ValueError(
                    f"the handout promises that the heuristic is {quality}; "
                    f"lower the estimate for {state} to {valid.estimate(state)}"
                )
        if problem := graphs.why_not_allowed(graph, settings):
            raise ValueError(problem)
        try:
            case = graphs.make_case(family, valid, settings)
            if all(style.run(case).answer != STOPPED for style in self.models().right()):
                return case
        except AssertionError:
            pass  # The reference's own search was stopped.
        limit = graph.most_expansions
        raise ValueError(f"a right search may need over {limit} expansions; simplify it")

    def rules(self) -> Iterator[str]:
        settings, points = self.settings, self.task.points
        if settings.no_path:
            yield "Return `None` if no goal can be reached, once every state has been expanded."
        else:
            yield "A goal can always be reached."
        yield (
            "States are strings, tuples or whole numbers, and may be 0. They can be hashed, "
            "compared and copied, but their values and their order say nothing. Graphs can have "
            "cycles and several goals."
        )
        yield (
            f"A path can take {families.LONGEST_PATH} steps, and a state can have "
            f"{families.MOST_SUCCESSORS} successors. Costs are positive and need not be whole. Two "
            "can differ by a few millionths, and a path can cost up to "
            f"{notation.LARGEST_WHOLE_NUMBER:,}."
        )
        yield (
            f"A search is stopped after {MOST_EXPANSIONS} expansions, or more on a large graph, "
            "which is far more than any needs."
        )
        yield (
            "A state is *waiting* once you have met it and until you expand it. Break ties as you "
            "like. Without a right `path`, a case earns nothing else."
        )
        if "expansions" in points:
            yield (
                "`expansions`: keep a closed set, and expand no state twice. Asking again is free "
                "straight away, once for each cheaper path that you find to the state, and along "
                "your path when the search is over. Expanding a goal is free too."
            )
        yield from self._about_the_heuristic()
        yield from self._rules_of_the_algorithm()

    def _about_the_heuristic(self) -> Iterator[str]:
        if self.settings.is_informed:
            quality = "consistent"
            if not self.settings.consistent:
                quality = "admissible but not always consistent, so a state may need reopening"
            yield f"The heuristic is {quality}."

    def _about_the_order(self) -> Iterator[str]:
        settings = self.settings
        if settings.algorithm in _KEYS:
            yield f"`order`: always expand a waiting state with {_KEYS[settings.algorithm]}."
        else:
            yield (
                "`order`: each expansion makes a batch of waiting states. Always expand one from "
                "the newest batch that has any left. A waiting state that is met again "
                f"{_MET_AGAIN[settings.met_again]}."
            )

    def _rules_of_the_algorithm(self) -> Iterator[str]:
        settings, points = self.settings, self.task.points
        if "cost" in points:
            best = "has the fewest actions" if settings.counts_steps else "is the cheapest"
            when = "So test for a goal when you take a state, not when you meet it."
            if settings.counts_steps and settings.early_goal_test:
                when = "You may test for a goal on meeting a state or on taking it."
            yield (
                f"`cost`: your path {best}, and no state that is still waiting could lead to a "
                f"better one. {when}"
            )
        if "order" in points:
            yield from self._about_the_order()
        if "expansions" in points and settings.is_optimal:
            yield "`expansions`: expand no state that ranks after the best path's goal."
        elif "expansions" in points and settings.counts_steps:
            yield (
                "`expansions`: asking again is also free when you back up to a state, once "
                "nothing below it is waiting."
            )
        if settings.is_optimal:
            yield "One family of graphs has no end."


class SearchModels(Models[SearchSettings]):
    def right_program(self) -> str | None:
        return (
            program("graph_search", **vars(self.settings)) if self.settings.lists_actions else None
        )

    def right(self) -> Sequence[Model]:
        styles = filter(self._is_permitted, right_styles(self.settings.algorithm))
        return [Model(_name_of(style), partial(self._run, style)) for style in styles]

    def _is_permitted(self, style: Search) -> bool:
        settings = self.settings
        if style.early and not settings.early_goal_test:
            return False
        if settings.met_again != "either":
            return style.closing == graphs.CLOSINGS[settings.met_again]
        return settings.consistent or style.closing != "taken"

    def wrong(self) -> Sequence[Model]:
        settings = self.settings
        harmless = {
            "empty-for-no-path": not settings.no_path,
            "goal-test-on-meeting": settings.counts_steps and settings.early_goal_test,
            "never-reopens": settings.consistent,
        }
        if not settings.lists_actions:
            harmless |= dict.fromkeys(OF_ACTIONS, True)
        unseen = [n for c, names in _SHOWN_BY.items() if c not in self.task.points for n in names]
        forms = (form for form in mistakes(settings.algorithm) if not harmless.get(form[0]))
        return forms_of(forms, self._run, [*unseen, *_RARE])

    def combined(self, first: Model, second: Model) -> Callable[[Case], Run]:
        return partial(self._run, both_changes(first, second))

    def _run(self, search: Search, case: Case) -> Run:
        """Every interface shows the same graph and leaves the same trace, so models use our own."""
        problem = graphs.problem_of(case.expected.graph)
        answer: Any
        try:
            answer = search(problem, problem.heuristic)
        except AssertionError:
            return Run(Outcome.RETURNED, STOPPED, tuple(problem.expanded))
        if not self.settings.lists_actions:
            answer = [*self._stated(case.expected.graph, answer, search), None]
        return Run(Outcome.RETURNED, answer, tuple(problem.expanded))

    def _stated(self, graph: Graph, actions: Any, search: Search) -> tuple[Any, list[float]]:
        """The path's states and its cost."""
        if actions is None:
            return None, []
        way = -1 if "path-reversed" in search.mistakes else 1
        steps = graph.follow(actions[::way])
        cost = len(steps) if self.settings.counts_steps else sum(cost for _, _, cost in steps)
        return [graph.start, *(state for _, state, _ in steps)][::way], [cost]


def _name_of(style: Search) -> str:
    name = {
        "taken": "closed when taken",
        "met": "closed when met",
        "cheaper": "a cheaper path replaces",
        "stale": "a cheaper path is added",
    }[style.closing]
    return f"{name}, early goal test" if style.early else name
