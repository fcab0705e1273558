"""Calling a search: with our own `problem`, with aima-python's, or with Berkeley's."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from operator import itemgetter
from typing import Any

from grader.contract.convention import Convention, Source
from grader.contract.reading import as_list
from grader.core.case import Case
from grader.core.errors import ScriptError
from grader.domains.graphs.settings import SearchSettings
from grader.domains.graphs.worlds import aima, berkeley, paths, problem
from grader.domains.graphs.worlds.explorer import Explorer
from grader.domains.graphs.worlds.graph import Graph
from grader.domains.graphs.worlds.maze import GameState
from grader.domains.pacman.modules import SUPPORT, install_modules
from grader.sandbox.child.world import Ask, World

# The answer of a search that was stopped, as it arrives from the child.
STOPPED = {"set": ["stopped"]}
# Asked only so that the grader knows that a stand-in was used.
STAND_IN = "used"
PROJECT_FILES = ("search.py", "searchAgents.py", "pacman.py", *SUPPORT)
_MOST_NUMBERS = 20
_USE_A_DICT = (
    "those would be charged to the student. For a function that takes a graph, remove the adapter "
    'and set `interface = "dict"`'
)


def stated(answer: Any, reader: paths.Paths, settings: SearchSettings) -> tuple[Any, list[float]]:
    """Where an answer lists no actions: its states, and the numbers that may be its cost."""
    returns = settings.returns
    if isinstance(answer, Iterator):
        answer = as_list(answer)
    if "order" in returns:
        return reader.order(answer), []
    if "distances" in returns:
        return None, reader.distance(answer)
    path = reader.path(answer) if "path" in returns else None
    return path, reader.numbers(answer)[:_MOST_NUMBERS] if "cost" in returns else []


def about_the_answer(settings: SearchSettings, *, has_moves: bool = False) -> Iterator[str]:
    returns = settings.returns
    cost = "the number of steps" if settings.counts_steps else "the cost"
    if "order" in returns and has_moves:
        yield "The answer is the states that you visit, the goal last. They must hold a right path."
    elif "order" in returns:
        yield "The answer is the states in the order in which you visit them, each once."
    elif "distances" in returns:
        yield f"The answer gives, for every state, {cost} of the best path to it from the start."
    elif "path" not in returns:
        yield f"The answer is {cost} of the best path from the start to the goal."
    else:
        first = "both included" if settings.with_start else "with or without the start"
        moves = " Moves such as `Up` or `U` will do too." if has_moves else ""
        yield f"The answer is the states from the start to the goal, {first}.{moves}"
        if "cost" in returns:
            yield f"Give {cost} of that path too, before or after it."


class SearchConvention(Convention[SearchSettings]):
    support: Mapping[str, str] = {"problem.py": problem.__name__}
    problem_class: type[Explorer] = problem.Problem
    # The method of the problem that an informed search gets as its second argument.
    heuristic = "heuristic"

    def call(self, function: Any, world: World) -> Any:
        # Its `__init__` takes a whole graph, and the child has only the start.
        served = object.__new__(self.problem_class)
        start, facts, limit = world.visible
        served._begin(start, facts, limit, self._asking(world) if self.task.adapter else world.ask)
        heuristic = getattr(served, self.heuristic)
        try:
            answer = function(served, heuristic) if self.settings.is_informed else function(served)
        except AssertionError:
            if not served._stopped:
                raise
        if served._stopped:
            return {"stopped"}
        return self.actions(answer) if self.settings.lists_actions else self._stated(answer, served)

    def _stated(self, answer: Any, served: Explorer) -> Any:
        edges = {s: {to: cost for _, to, cost in steps} for s, steps in served._served.items()}
        goals = [state for state, (is_goal, _, _) in served._met.items() if is_goal]
        reader = paths.Paths(edges, served._start, goals, self.settings.with_start)
        path, numbers = stated(answer, reader, self.settings)
        return path and [served._facts(state)[2] for state in path], numbers, None

    def _asking(self, world: World) -> Ask:
        """What an adapter expands before the search begins would count as the student's."""
        asked: list[str] = []

        def ask(state: str) -> Any:
            asked.append(state)
            if len(asked) > 1 and not world.has_reached_theirs():
                file = self.task.adapter.file if self.task.adapter else ""
                raise ScriptError(
                    f"{file}: it expands states before the search begins", _USE_A_DICT
                )
            return world.ask(state)

        return ask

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
        setup = [f"problem = Problem({graph.edges!r}{''.join(details)})"]
        imports = [f"from {next(iter(self.support)).removesuffix('.py')} import Problem"]
        if not self.settings.lists_actions:
            value = graph.value
            edges = {value(s): {value(to): c for _, to, c in graph.steps(s)} for s in graph.edges}
            ends = f"{value(graph.start)!r}, {list(map(value, graph.goals))}"
            setup.append(f"reader = Paths({edges}, {ends}, {self.settings.with_start})")
            imports.append("from grader_paths import Paths")
        shown = 'answer, "after expanding", problem.expanded'
        return Source(f"{self.task.callee}(problem{heuristic})", setup, imports, shown)

    @property
    def snippet_files(self) -> Mapping[str, str]:
        reader = {} if self.settings.lists_actions else {"grader_paths.py": paths.__name__}
        return {**self.support, **reader}

    def rules(self) -> Iterator[str]:
        yield (
            "`problem.successors(state)` gives a new list of `(action, next_state, cost)`, and "
            "calling it *expands* that state."
        )
        if self.settings.lists_actions:
            yield "Return the list of actions from `problem.start` to a goal: `[]` if it is one."
        else:
            yield from about_the_answer(self.settings)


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
