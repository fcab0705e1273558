"""What the searches of a grid and of the 8-puzzle share: best paths, models and rules."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from math import inf
from typing import Any, TypeVar

from grader.contract.kind import Kind
from grader.contract.models import Model, Models
from grader.core.case import Case, Outcome, Run
from grader.core.dice import Dice
from grader.domains.graphs.conventions.given import WholeConvention
from grader.domains.graphs.search.boards import BoardAssessment, BoardJudge, Expected
from grader.domains.graphs.search.mistakes import STATED_MISTAKES
from grader.domains.graphs.settings import WholeSettings
from grader.domains.graphs.worlds.boards import GridPaths, PuzzlePaths
from reference import graph_search
from reference.mistakes.graph_search import Search

S = TypeVar("S", bound=WholeSettings)
Board = GridPaths | PuzzlePaths

_PUBLIC_PER_FAMILY = 3
# A model is taken to run out of time after this many expansions.
_MOST_EXPANSIONS = 2500
DEPTH_FIRST = Search("depth_first", closing="met")
START_IS_GOAL, NO_PATH = "start is the goal", "no path"


class _Problem:
    """A board, as the reference's searches take it. An action is the state that it leads to."""

    def __init__(self, board: Board, counts_steps: bool, most_expansions: float = inf) -> None:
        self.start, (self._goal,), self._board = board.start, board.goals, board
        self._counts_steps, self._left = counts_steps, most_expansions

    def is_goal(self, state: Any) -> bool:
        return bool(state == self._goal)

    def successors(self, state: Any) -> list[tuple[Any, Any, float]]:
        self._left -= 1
        if self._left < 0:
            raise TimeoutError
        steps = self._board.successors(state).items()
        return [(to, to, 1 if self._counts_steps else cost) for to, cost in steps]

    def heuristic(self, state: Any) -> float:
        if isinstance(self._board, PuzzlePaths):
            places = ((state.index(tile), self._goal.index(tile)) for tile in range(1, 9))
            return float(sum(abs(a // 3 - b // 3) + abs(a % 3 - b % 3) for a, b in places))
        rows, columns = (abs(a - b) for a, b in zip(state, self._goal, strict=True))
        return float(max(rows, columns) if self._board.diagonal else rows + columns)


class BoardSearch(Kind[S]):
    takes_call = True
    _drawn_once: Sequence[str] = (START_IS_GOAL,)

    @abstractmethod
    def _families(self) -> Mapping[str, Callable[[Dice], Case]]: ...

    @property
    @abstractmethod
    def _per_family(self) -> int: ...

    @cached_property
    @abstractmethod
    def _convention(self) -> WholeConvention[S]: ...

    def judge(self) -> BoardJudge:
        return BoardJudge(self._convention, BoardAssessment, STATED_MISTAKES)

    def problems(self) -> Iterator[str]:
        settings, points, returns = self.settings, self.task.points, set(self.settings.returns)
        if returns not in ({"path"}, {"path", "cost"}, {"cost"}, {"order"}):
            yield '`returns` lists "path", "cost" or both, or else "order" alone'
        if ("cost" in points) != settings.is_optimal:
            yield "`cost` has points just if the `algorithm` finds the best path; change one"
        if returns == {"cost"} and "path" in points:
            yield 'remove the points for `path`, or add "path" to `returns`'
        for key in ("met_again", "early_goal_test", "consistent"):
            if getattr(settings, key) != getattr(type(settings), key):
                yield f"remove `{key}`, as only the answer of this search is seen"

    def _expected(self, board: Board) -> Expected:
        problem = _Problem(board, self.settings.counts_steps)
        if (steps := graph_search.a_star(problem, problem.heuristic)) is None:
            return Expected(board, inf, [])
        path = [board.start, *steps]
        return Expected(
            board, len(steps) if self.settings.counts_steps else board.cost_of(path) or 0, path
        )

    def _misleads(self, board: Board, searches: Sequence[Search]) -> bool:
        """Whether each of these finds a path that is not the best."""
        problem = _Problem(board, self.settings.counts_steps)
        least, best = problem.heuristic(board.start), None
        for search in searches:
            path = [board.start, *(search(problem, problem.heuristic) or ())]
            cost = len(path) - 1 if self.settings.counts_steps else board.cost_of(path) or 0
            if cost <= least or cost <= (best := best or self._expected(board).best):
                return False
        return True

    def _drawn(self, dice: Dice, count: int) -> list[Case]:
        return [
            draw(dice.split((family, number)))
            for family, draw in self._families().items()
            for number in range(1 if family in self._drawn_once else count)
        ]

    def cases(self, dice: Dice) -> list[Case]:
        return self._drawn(dice, self.settings.random_cases or self._per_family)

    def sample_cases(self, dice: Dice) -> list[Case]:
        return self._drawn(dice, self.settings.random_cases or self._per_family // 2 + 1)

    def public_cases(self, dice: Dice) -> list[Case]:
        return self._drawn(dice, min(_PUBLIC_PER_FAMILY, self.settings.random_cases or 99))

    def models(self) -> BoardModels:
        return BoardModels(self.task)  # type: ignore[arg-type]

    def rules(self) -> Iterator[str]:
        if NO_PATH in self._families():
            yield "There may be no path. Then give `None`, -1 or infinity, or say so in words."
        if START_IS_GOAL in self._families():
            yield "The start may be the goal."
        if "cost" in self.task.points and "path" in self.settings.returns:
            yield "`cost`: no path is shorter than yours."


class BoardModels(Models[WholeSettings]):
    def right(self) -> Sequence[Model]:
        algorithm = "a_star" if self.settings.is_optimal else "greedy"
        styles = {"ties to the oldest": "oldest", "ties to the newest": "newest"}
        return [Model(n, partial(self._run, Search(algorithm, ties))) for n, ties in styles.items()]

    def wrong(self) -> Sequence[Model]:
        settings, searches = self.settings, {}
        if "path" in settings.returns:
            searches["path-reversed"] = Search("a_star", mistakes=frozenset(["path-reversed"]))
        if settings.algorithm == "a_star":
            searches["g-ignored"] = Search("greedy")
        elif settings.is_optimal:
            searches["stack-for-queue"] = DEPTH_FIRST
        return [Model(name, partial(self._run, search)) for name, search in searches.items()]

    def _run(self, search: Search, case: Case) -> Run:
        board, settings = case.expected.board, self.settings
        problem = _Problem(board, settings.counts_steps, _MOST_EXPANSIONS)
        try:
            steps = search(problem, problem.heuristic)
        except TimeoutError:
            return Run(Outcome.TIMEOUT)
        if steps is None:
            return Run(Outcome.RETURNED, [None, [], None])
        way = -1 if search.mistakes else 1
        path = [board.start, *steps[::way]]
        cost = len(steps) if settings.counts_steps else board.cost_of(path)
        states = list(map(list, path[::way])) if tuple(settings.returns) != ("cost",) else None
        return Run(Outcome.RETURNED, [states, [cost], None])
