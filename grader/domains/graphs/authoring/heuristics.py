"""The two kinds of task for a heuristic: on the 8-puzzle, and in Berkeley's mazes."""

from __future__ import annotations

from abc import abstractmethod
from array import array
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import chain
from typing import Any, TypeVar

from grader.contract.diagnostics import Shrinker
from grader.contract.kind import Folder, Kind, Materials, public_dice
from grader.contract.models import Model, Models, forms_of
from grader.core.case import Case, Lookup, Outcome, Run
from grader.core.dice import Dice
from grader.core.text import listing
from grader.domains.graphs.authoring import mazes
from grader.domains.graphs.authoring.mazes import MazeShrinker, Shape, Walk, walled
from grader.domains.graphs.conventions.heuristics import (
    SHARE_OF_THE_LIMIT,
    PuzzleConvention,
    unpacked,
)
from grader.domains.graphs.conventions.mazes import MazeHeuristicConvention
from grader.domains.graphs.heuristics import TRIVIAL_MEAN, HeuristicJudge
from grader.domains.graphs.mazes import MazeStates, Rows
from grader.domains.graphs.puzzle import MOST_WRITTEN, Boards
from grader.domains.graphs.settings import HeuristicSettings, MazeHeuristicSettings, PuzzleSettings
from reference import eight_puzzle
from reference.eight_puzzle import Board, misplaced, neighbours, true_costs
from reference.mazes import Maze, State
from reference.mistakes import heuristics as models
from reference.programs import program

S = TypeVar("S", bound=HeuristicSettings)

# The puzzle's boards go in nine parts. This is the limit for one, and the size of the largest.
_CPU_SECONDS, _LARGEST_PART = 20.0, 25_200
# The true costs up to which a board is easy, and from which it is hard.
_EASY, _HARD = 10, 30
_RANDOM_BOARDS = 400
# The easiest of the few boards on which counting linear conflicts in pairs overestimates.
_REVERSED = (8, 7, 0, 6, 5, 4, 3, 2, 1)
_STARTS, _START_COST = 8, 17
_PUZZLE_THRESHOLDS = (2000, 650, 560)
_DEFINITIONS = {
    "misplaced": "Count the tiles that are not on their goal squares. The blank is not a tile.",
    "manhattan": "Add up, over the tiles, the rows and the columns between each and its goal "
    "square. The blank is not a tile.",
}

# Open rooms are where a distance that ignores walls is exact.
_CORNER_SHAPES = (Shape(2, 5), Shape(4, 2), Shape(4, 3), Shape(3, 4, walls=2))
_FOOD_SHAPES = (
    Shape(7, 1, dots=4),
    Shape(1, 5, dots=2),
    Shape(3, 3, dots=4),
    Shape(4, 2, dots=3),
    Shape(2, 4, dots=4),
    Shape(4, 3, walls=3, dots=4),
)
# Strength is measured on these two.
_CORNERS_MAZE = (
    ".   %     .",
    " %% % %%%  ",
    "    P   % %",
    "% %%%%% %  ",
    ".     %   .",
)
_FOOD_MAZE = (
    ". %   .%  .",
    "  % %  % % ",
    "    %P     ",
    " %%%% %%%% ",
    ".  .% %.   ",
)
# A well-known heuristic meets as many of these thresholds as it does of Berkeley's own.
_CORNER_THRESHOLDS, _FOOD_THRESHOLDS = (485, 380, 270), (1080, 880, 650)


class _Heuristic(Kind[S]):
    # For the handout: a sentence on where the states for `strength` are counted.
    _where_counted: str

    @abstractmethod
    def _default_thresholds(self) -> Sequence[int]: ...

    @property
    def thresholds(self) -> Sequence[int]:
        return sorted(self.settings.bars or self._default_thresholds(), reverse=True)

    def problems(self) -> Iterator[str]:
        if self.settings.bars is not None and "strength" not in self.task.points:
            yield "give points to `strength`, or remove `bars`"

    def rules(self) -> Iterator[str]:
        points = self.task.points
        if points.keys() - {"value"}:
            yield (
                "`admissible`: on every state, the estimate is between 0 and the true cost. One "
                f"whose mean is {TRIVIAL_MEAN} or less is trivial. A heuristic that is trivial or "
                "not admissible earns nothing."
            )
        if "consistent" in points:
            yield "`consistent`: no move lowers the estimate by more than 1."
        elif "admissible" in points:
            yield "The heuristic need not be consistent."
        if "strength" in points:
            yield (
                "`strength` counts the states that A* has to expand: those whose least cost "
                f"from the start, plus your estimate, is below the best path's cost. "
                f"{self._where_counted} You earn an equal share for each of these that the count "
                f"does not exceed: {listing([str(each) for each in self.thresholds])}."
            )


class PuzzleHeuristic(_Heuristic[PuzzleSettings]):
    """Every board is judged, so no seed changes the cases."""

    settings_class, takes_call = PuzzleSettings, True
    _where_counted = (
        f"They are counted for {_STARTS} starts together, among the boards that misplaced "
        "tiles would expand. Misplaced tiles gives 4771, and Manhattan distance 638."
    )

    def _default_thresholds(self) -> Sequence[int]:
        return _PUZZLE_THRESHOLDS

    def problems(self) -> Iterator[str]:
        yield from super().problems()
        form = self.judge().convention.form
        if form.reloads or form.is_printed or form.call.input:
            yield "a heuristic is called on every board, so it takes arguments and returns a number"
        is_named = self.settings.heuristic is not None
        if any((criterion == "value") != is_named for criterion in self.task.points):
            yield (
                'with `heuristic = "misplaced"` or `"manhattan"`, give points only to `value`; '
                "without it, give them to the other criteria"
            )

    def gather(self, folder: Folder) -> Materials:
        return Materials(cpu_seconds=_CPU_SECONDS)

    def judge(self) -> HeuristicJudge:
        return HeuristicJudge(PuzzleConvention(self.task), self.thresholds)

    def models(self) -> PuzzleModels:
        return PuzzleModels(self.task)

    def shrinker(self) -> PuzzleShrinker:
        return PuzzleShrinker(self._case)

    def cases(self, dice: Dice) -> list[Case]:
        spaces = [_sample(), _for_strength()] if "strength" in self.task.points else [_sample()]
        spaces += [_part(square) for square in range(9)]
        return [self._case(space) for space in spaces]

    def graded_cases(self, dice: Dice, public: Sequence[Case]) -> list[Case]:
        return list(public)

    def probes(self, public_cases: Sequence[Case]) -> Sequence[Case]:
        easy = (board for board, cost in true_costs().items() if cost <= _EASY)
        return [self._case(_space_of(easy, is_varied=True)), self._case(_space_of([_REVERSED]))]

    def own_case(self, written: Mapping[str, Any], family: str) -> Case:
        boards = written.get("boards")
        if set(written) != {"boards"} or type(boards) is not list or not boards:
            raise ValueError("give `boards`, a list of boards of nine numbers each")
        for board in boards[:MOST_WRITTEN]:
            is_board = type(board) is list and set(map(type, board)) == {int}
            if not (is_board and tuple(board) in true_costs()):
                raise ValueError(f"{board!r:.60} is not a board of 0 to 8 that can be solved")
        if len(boards) > MOST_WRITTEN:
            raise ValueError(f"give at most {MOST_WRITTEN} boards in one case")
        return self._case(_space_of(map(tuple, boards)))

    def _case(self, space: Boards) -> Case:
        if name := self.settings.heuristic:
            values = bytes(map(getattr(eight_puzzle, name), unpacked(space.packed)))
            space = Boards(packed=space.packed, costs=space.costs, values=values)
        return Case("solvable boards", space.packed, Lookup(), space)

    def rules(self) -> Iterator[str]:
        if name := self.settings.heuristic:
            yield _DEFINITIONS[name]
        yield from super().rules()
        allowed = 1e6 * self.task.limits.cpu_seconds * SHARE_OF_THE_LIMIT / _LARGEST_PART
        yield (
            "All 181,440 boards are tried, and each ninth of them counts as one call. The score of "
            f"a heuristic that takes over {allowed:.0f} microseconds a board waits for staff."
        )


def _space_of(boards: Iterable[Board], *, is_varied: bool = False) -> Boards:
    """These boards, the easiest first, and the moves between them."""
    costs = true_costs()
    ordered = sorted(dict.fromkeys(boards), key=costs.__getitem__)
    places = {board: at for at, board in enumerate(ordered)}
    edges = [
        (at, places[b]) for board, at in places.items() for b in neighbours(board) if b in places
    ]
    return Boards(
        packed=bytes(chain.from_iterable(ordered)),
        costs=bytes(map(costs.__getitem__, ordered)),
        sources=array("I", (source for source, _ in edges)),
        targets=array("I", (target for _, target in edges)),
        is_varied=is_varied,
    )


@cache
def _part(square: int) -> Boards:
    """The boards with tile 1 on this square, and those where it has just slid to a later square. So
    every board, and both ends of every move, are together in some part."""
    boards = [board for board in true_costs() if board[square] == 1]
    beyond = [after for board in boards for after in neighbours(board) if after.index(1) > square]
    return _space_of([*boards, *beyond], is_varied=True)


@cache
def _sample() -> Boards:
    """The easiest boards, the hardest and some random ones, each with its neighbours. Even a
    heuristic that is too slow for the parts is judged on these."""
    costs, dice = true_costs(), Dice("sample")
    everything = list(costs)
    chosen = [board for board in everything if not _EASY <= costs[board] < _HARD]
    chosen += [_REVERSED, *(dice.pick(everything) for _ in range(_RANDOM_BOARDS))]
    return _space_of((b for board in chosen for b in (board, *neighbours(board))), is_varied=True)


def _for_strength() -> Boards:
    """Only the boards that misplaced tiles would expand, as any heuristic can be that good."""
    starts = [board for board, cost in true_costs().items() if cost == _START_COST]
    needs: list[tuple[Board, int]] = []
    for start in Dice("strength").shuffled(starts)[:_STARTS]:
        # The best path's cost, less each board's distance from the start.
        slack, pending = {start: _START_COST}, [start]
        for board in pending:
            if misplaced(board) < slack[board]:
                needs.append((board, slack[board]))
                new = [after for after in neighbours(board) if after not in slack]
                slack |= dict.fromkeys(new, slack[board] - 1)
                pending += new
    space = _space_of(board for board, _ in needs)
    places = {board: at for at, board in enumerate(unpacked(space.packed))}
    return replace(space, needs=[(places[board], need) for board, need in needs])


class PuzzleShrinker(Shrinker[Case]):
    def __init__(self, make_case: Callable[[Boards], Case]) -> None:
        self._make_case = make_case

    def size(self, case: Case) -> Any:
        return max(case.expected.costs), len(case.expected.costs)

    def simpler(self, case: Case) -> Iterator[Case]:
        """Drops a third of the boards, the hardest third first. With halves, an edge that joins
        the two would always be lost."""
        boards = unpacked(case.visible)
        if len(boards) == 1:
            return
        third = max(1, len(boards) // 3)
        for at in reversed(range(0, len(boards), third)):
            yield self._make_case(_space_of(boards[:at] + boards[at + third :]))


class PuzzleModels(Models[PuzzleSettings]):
    def right_program(self) -> str:
        return program("eight_puzzle", heuristic=self.settings.heuristic)

    def right(self) -> Sequence[Model]:
        if name := self.settings.heuristic:
            return [Model("the textbook's", partial(_run_on_boards, getattr(eight_puzzle, name)))]
        styles: dict[str, models.Estimate] = {"the true cost": true_costs().__getitem__}
        if self.settings.bars is None:
            styles["linear conflicts"] = eight_puzzle.linear_conflict
        return [Model(name, partial(_run_on_boards, each)) for name, each in styles.items()]

    def wrong(self) -> Sequence[Model]:
        return forms_of(models.puzzle_mistakes(self.settings.heuristic), _run_on_boards)


def _run_on_boards(estimate: models.Estimate, case: Case) -> Run:
    return Run(Outcome.RETURNED, [round(estimate(board), 6) for board in unpacked(case.visible)])


class MazeHeuristic(_Heuristic[MazeHeuristicSettings]):
    settings_class = MazeHeuristicSettings
    uses_stand_ins = True
    _where_counted = "They are counted on one maze, which is the same in the self-check."

    def _default_thresholds(self) -> Sequence[int]:
        return _CORNER_THRESHOLDS if self.settings.has_corners else _FOOD_THRESHOLDS

    def judge(self) -> HeuristicJudge:
        return HeuristicJudge(MazeHeuristicConvention(self.task), self.thresholds)

    def models(self) -> MazeHeuristicModels:
        return MazeHeuristicModels(self.task)

    def shrinker(self) -> MazeShrinker:
        return _MazeHeuristicShrinker(self._case, corners=self.settings.has_corners)

    def public_cases(self, dice: Dice) -> list[Case]:
        if self.settings.has_corners:
            shapes = *_CORNER_SHAPES[:2], mazes.LONG_ROOM
            drawn = [mazes.random_maze(shape, dice) for shape in shapes]
        else:
            drawn = [mazes.random_maze(shape, dice) for shape in _FOOD_SHAPES[:3]]
            drawn += [_trap_for_a_greedy_tour(dice), walled([f".{' ' * 11}P{' ' * 14}."])]
        return [*(self._case(mazes.FAMILY, rows) for rows in drawn), self._for_strength()]

    def cases(self, dice: Dice) -> list[Case]:
        shapes = _CORNER_SHAPES if self.settings.has_corners else _FOOD_SHAPES
        return [self._case(mazes.FAMILY, rows) for rows in mazes.hidden_mazes(shapes, dice)]

    def probes(self, public_cases: Sequence[Case]) -> Sequence[Case]:
        return [*public_cases, *self.cases(public_dice(self.task))]

    def own_case(self, written: Mapping[str, Any], family: str) -> Case:
        return self._case(family, mazes.read_maze(written, corners=self.settings.has_corners))

    def _case(self, family: str, rows: Rows) -> Case:
        """Every case joins the task's one family, whichever is asked for."""
        maze = Maze(rows)
        walk = Walk(maze, every_edge=self.settings.has_corners)
        sources, targets = zip(*walk.edges, strict=True)
        return _maze_case(rows, maze, walk.paths, walk.states, sources=sources, targets=targets)

    def _for_strength(self) -> Case:
        """Only the states that are nearer to the start than the goal is, as A* needs no others."""
        rows = walled(_CORNERS_MAZE if self.settings.has_corners else _FOOD_MAZE)
        maze = Maze(rows)
        walk, best = Walk(maze, every_edge=False), maze.true_costs[maze.start]
        paths = [path for path in walk.paths if len(path) < best]
        needs = [(at, best - len(path)) for at, path in enumerate(paths)]
        return _maze_case(rows, maze, paths, walk.states[: len(paths)], needs=needs, is_varied=True)

    def rules(self) -> Iterator[str]:
        yield from super().rules()
        yield "Every state of several small or long mazes is tried. Each maze counts as one call."


def _maze_case(
    rows: Rows, maze: Maze, paths: list[str], states: Sequence[State], **details: Any
) -> Case:
    """`details` are further fields of `StateSpace`."""
    costs = maze.true_costs
    best_steps = {
        state: (move, after)
        for state, cost in costs.items()
        if not maze.is_goal(state)
        for move, after, _ in maze.successors(state)
        if costs[after] < cost
    }
    own_costs = [costs[state] for state in states]
    space = MazeStates(rows=rows, states=states, best_steps=best_steps, costs=own_costs, **details)
    return Case(mazes.FAMILY, (rows, paths), Lookup(), space)


def _trap_for_a_greedy_tour(dice: Dice) -> Rows:
    """A corridor in which the nearest dot leads away from the short end."""
    row = f".{' ' * dice.between(1, 2)}P.{' ' * dice.between(4, 5)}."
    return walled(dice.pick([[row], [row[::-1]], list(row)]))


class _MazeHeuristicShrinker(MazeShrinker):
    def simpler(self, case: Case) -> Iterator[Case]:
        """The thresholds for strength fit only their own maze."""
        return iter(()) if case.expected.needs else super().simpler(case)


class MazeHeuristicModels(Models[MazeHeuristicSettings]):
    def right_program(self) -> str:
        return program("mazes", role="heuristic", problem=self.settings.problem)

    def right(self) -> Sequence[Model]:
        styles = {"the true cost": lambda maze, state: maze.true_costs[state]}
        if self.settings.bars is None:
            styles |= models.maze_styles(corners=self.settings.has_corners)
        return [Model(name, partial(_run_in_a_maze, each)) for name, each in styles.items()]

    def wrong(self) -> Sequence[Model]:
        return [Model(name, partial(_run_in_a_maze, each)) for name, each in models.maze_mistakes()]


def _run_in_a_maze(estimate: models.MazeEstimate, case: Case) -> Run:
    maze = Maze(case.expected.rows)
    return Run(Outcome.RETURNED, [estimate(maze, state) for state in case.expected.states])
