"""Calling a search: with our own `problem`, with aima-python's, or with Berkeley's."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from operator import itemgetter
from typing import Any

from grader.contract.convention import Convention, Source
from grader.core.case import Case
from grader.domains.graphs.settings import SearchSettings
from grader.domains.graphs.worlds import aima, berkeley, problem
from grader.domains.graphs.worlds.explorer import Explorer
from grader.domains.graphs.worlds.graph import Graph
from grader.domains.graphs.worlds.maze import GameState
from grader.domains.pacman.modules import SUPPORT, install_modules
from grader.sandbox.child.world import Ask, World

# The answer of a search that was stopped, as it arrives from the child.
STOPPED = {"set": ["stopped"]}
# Asked only so that the grader knows that a stand-in was used.
STAND_IN = "used"
PROJECT_FILES = ("search.py", "searchAgents.py", *SUPPORT)


class SearchConvention(Convention[SearchSettings]):
    support: Mapping[str, str] = {"problem.py": problem.__name__}
    problem_class: type[Explorer] = problem.Problem
    # The method of the problem that an informed search gets as its second argument.
    heuristic = "heuristic"

    def call(self, function: Any, world: World) -> Any:
        # Its `__init__` takes a whole graph, and the child has only the start.
        served = object.__new__(self.problem_class)
        start, facts, limit = world.visible
        served._begin(start, facts, limit, world.ask)
        heuristic = getattr(served, self.heuristic)
        try:
            answer = function(served, heuristic) if self.settings.is_informed else function(served)
        except AssertionError:
            if not served._stopped:
                raise
        return {"stopped"} if served._stopped else self.actions(answer)

    def actions(self, answer: Any) -> Any:
        return answer

    def call_source(self, case: Case) -> Source:
        graph: Graph = case.expected.graph
        details = [
            f", {name}={value!r}"
            for name, value in graph._asdict().items()
            if name != "edges" and value != Graph._field_defaults[name]
        ]
        heuristic = f", problem.{self.heuristic}" if self.settings.is_informed else ""
        return Source(
            f"{self.task.callee}(problem{heuristic})",
            [f"problem = Problem({graph.edges!r}{''.join(details)})"],
            [f"from {next(iter(self.support)).removesuffix('.py')} import Problem"],
            'answer, "after expanding", problem.expanded',
        )

    def rules(self) -> Iterator[str]:
        yield (
            "`problem.successors(state)` gives a new list of `(action, next_state, cost)`, and "
            "calling it *expands* that state."
        )
        yield "Return the list of actions from `problem.start` to a goal: `[]` if it is one."


class AimaConvention(SearchConvention):
    support: Mapping[str, str] = {"aima_problem.py": aima.__name__}
    problem_class = aima.Problem
    heuristic = "h"

    def actions(self, answer: Any) -> Any:
        return aima.solution(answer)

    def call_source(self, case: Case) -> Source:
        source = super().call_source(case)
        imports = ["from aima_problem import Problem, solution"]
        return source._replace(call=f"solution({source.call})", imports=imports)

    def rules(self) -> Iterator[str]:
        yield (
            "`problem` has `initial`, `actions`, `result`, `goal_test` and `path_cost`. Calling "
            "`problem.actions(state)`, as `Node.expand` does, *expands* that state."
        )
        yield "Return the goal's `Node`, with its `parent` and `action`, or the list of actions."
        if self.settings.is_informed:
            yield "The second argument is `problem.h`, which takes a `Node`."


class BerkeleyConvention(SearchConvention):
    support: Mapping[str, str] = {"graphProblem.py": berkeley.__name__, **SUPPORT}
    project_files = PROJECT_FILES
    problem_class = berkeley.Problem

    def install(self) -> None:
        install_modules(GameState)

    def stand_in(self, own: Any, ask: Ask) -> Callable[..., Any]:
        def cheapest_path(problem: Any, heuristic: Any = None) -> Any:
            """This follows no search's order, so a student gains nothing by copying it."""
            ask(STAND_IN)
            known: dict[Any, tuple[float, list[Any]]] = {problem.getStartState(): (0, [])}
            expand = getattr(problem, "expand", None) or problem.getSuccessors
            changed = list(known)
            for state in changed:
                g, path = known[state]
                for after, action, cost in expand(state):
                    if after not in known or g + cost < known[after][0]:
                        known[after] = g + cost, [*path, action]
                        changed.append(after)
            arrivals = (known[state] for state in known if problem.isGoalState(state))
            return min(arrivals, key=itemgetter(0), default=(0, []))[1]

        return cheapest_path

    def rules(self) -> Iterator[str]:
        yield (
            "`problem.getSuccessors(state)` gives a new list of `(next_state, action, cost)`, and "
            "calling it *expands* that state."
        )
        yield "Return the list of actions from the start to a goal: `[]` if the start is one."


CONVENTIONS = {"problem": SearchConvention, "aima": AimaConvention, "berkeley": BerkeleyConvention}
