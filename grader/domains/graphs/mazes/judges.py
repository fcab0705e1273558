"""A judge for each maze question. `Case.expected` is an `Atlas` and what else that judge needs."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from types import MappingProxyType
from typing import Any

from grader.contract.convention import Source
from grader.contract.judge import Behaviour
from grader.contract.old_judge import Judge
from grader.core.case import Case, Run, Trace
from grader.core.results import Finding, Picture
from grader.core.scoring import AtLeastOne, RareFaults, Verdict, mark_for
from grader.core.text import plural, shown
from grader.domains.graphs.conventions.mazes import ClosestDotConvention, CornersConvention
from grader.domains.graphs.heuristics.chart import Chart
from grader.domains.graphs.heuristics.judge import HeuristicJudge
from grader.domains.graphs.mazes.atlas import Atlas, Cell, picture, spelled, whereabouts
from grader.domains.graphs.mazes.lessons import CORNERS_LESSONS, DOT_LESSONS
from grader.domains.graphs.worlds.maze import GameState


def _atlas(case: Case) -> Atlas:
    atlas: Atlas = case.expected[0]
    return atlas


def _described(case: Case) -> dict[str, Any]:
    return {"maze": list(_atlas(case).rows)}


class MazeHeuristicJudge(HeuristicJudge):
    describe = staticmethod(_described)

    def _chart(self, case: Case) -> Chart:
        chart: Chart = case.expected[1]
        return chart

    def _name(self, case: Case, state: int) -> str:
        return whereabouts(_atlas(case).states[state])

    def _way_out(self, case: Case, state: int) -> str:
        atlas = _atlas(case)
        return "go " + ", ".join(atlas.way_out(atlas.states[state]))

    def _draw(self, case: Case, states: Sequence[int], *, solved: bool) -> Picture:
        atlas = _atlas(case)
        first, *others = (atlas.states[state] for state in states)
        moves = atlas.way_out(first) if solved else []
        later = (atlas.panel("One move later", state) for state in others)
        caption = f"A best path, of {plural(len(moves), 'move')}" if solved else "The maze"
        return picture(caption, atlas.panel("The state", first, moves), *later)


def _readings(case: Case, answer: Any) -> Iterator[tuple[Any, Any]]:
    """Each right reading with the student's, which is None where their moves do not lead."""
    right = case.expected[1]
    is_whole = type(answer) is list and len(answer) == len(right) and answer[0] is not None
    readings: list[Any] = answer if is_whole else [[]] * len(right)
    for expected, theirs in zip(right, readings, strict=True):
        is_sound = theirs is None or (type(theirs) is list and len(theirs) == 2)
        yield expected, theirs if is_sound else [None, None]


class CornersJudge(Judge[CornersConvention]):
    """It expects what `Tour.readings` gives for a right problem, with None for a goal's moves.

    The goal test is judged wherever the student's moves lead, so a wrong or missing move costs
    only `successors`. But they must lead to a goal in some maze.
    """

    lessons = CORNERS_LESSONS
    scoring = MappingProxyType({"goal": AtLeastOne("unreached")})
    describe = staticmethod(_described)

    def _differences(self, case: Case, answer: Any) -> Iterator[tuple[str, int, Any]]:
        """(criterion, position, their reading)."""
        for position, ((is_goal, moves), theirs) in enumerate(_readings(case, answer)):
            if theirs is not None and theirs[0] != is_goal:
                yield "goal", position, theirs[0]
            if theirs is not None and moves is not None and theirs[1] != moves:
                yield "successors", position, theirs[1]

    def _first(self, case: Case, answer: Any, criterion: str) -> tuple[int, Any]:
        found = (each[1:] for each in self._differences(case, answer) if each[0] == criterion)
        return next(found, (-1, None))

    def marks(self, case: Case, answer: Any, trace: Trace) -> Verdict:
        reasons = {criterion: criterion for criterion, _, _ in self._differences(case, answer)}
        if not any(theirs and right[0] for right, theirs in _readings(case, answer)):
            reasons.setdefault("goal", "unreached")
        return Verdict({c: mark_for(reasons.get(c, "")) for c in self.task.points})

    def _shown(self, case: Case, answer: Any, criterion: str) -> tuple[str, int, Any]:
        """Where no goal is reached, what is shown is the first wrong move."""
        position, theirs = self._first(case, answer, criterion)
        if position < 0:
            return "successors", *self._first(case, answer, "successors")
        return criterion, position, theirs

    def finding(self, case: Case, run: Run, criterion: str) -> Finding:
        fault, position, theirs = self._shown(case, run.answer, criterion)
        name, moves = f"`{self.task.function}`", ", ".join(spelled(case.visible[1][position]))
        where = (
            f"After {moves or 'no move'}, Pacman is {whereabouts(_atlas(case).states[position])}."
        )
        if fault == "goal" and theirs:
            return Finding(f"{name} sees a goal before every corner is visited.", (where,))
        if fault == "goal":
            return Finding(f"{name} sees no goal, though every corner is visited.", (where,))
        right = case.expected[1][position][1]
        evidence = [where, f"It offers `{shown(theirs)}`, and should offer `{right!r}`."]
        if criterion == "goal":
            evidence.append("Its moves reach no goal here, so its goal test cannot be tried.")
        return Finding(f"{name} gives the wrong successors.", tuple(evidence))

    def picture(self, case: Case, run: Run) -> Picture:
        atlas = _atlas(case)
        firsts = (self._first(case, run.answer, criterion)[0] for criterion in self.task.points)
        position = next((at for at in firsts if at >= 0), 0)
        start = atlas.panel("The moves", atlas.states[0], spelled(case.visible[1][position]))
        after = [atlas.panel("After them", atlas.states[position])] if position else []
        return picture("The maze", start, *after)

    def replay(self, case: Case, run: Run, criterion: str) -> Source:
        if not run.returned:
            return self.convention.call_source(case)
        fault, position, _ = self._shown(case, run.answer, criterion)
        part = int(fault == "successors")
        source = self.convention.source_until(case, position + 1)
        return source._replace(checks=[f"answer[{part}] == {case.expected[1][position][part]!r}"])

    def behaviour(self, case: Case, answer: Any, trace: Trace) -> Behaviour:
        first = next(self._differences(case, answer), None)
        return dict.fromkeys(self.task.points, repr(first))


class ClosestDotJudge(Judge[ClosestDotConvention]):
    """It expects the number of moves to each dot, and a shortest path to the closest."""

    lessons = DOT_LESSONS
    default_scoring = RareFaults()
    describe = staticmethod(_described)

    def _cells(self, case: Case, answer: Any) -> list[Cell]:
        return GameState(case.visible[0]).walk(answer if type(answer) is list else [])

    def _fault(self, case: Case, answer: Any) -> str:
        _, distances, best = case.expected
        if type(answer) is not list:
            return "form"
        if len(cells := self._cells(case, answer)) <= len(answer):
            return "illegal"
        if cells[-1] not in distances:
            return "no dot"
        if len(answer) > distances[cells[-1]]:
            return "detour"
        return "far" if len(answer) > len(best) else ""

    def marks(self, case: Case, answer: Any, trace: Trace) -> Verdict:
        return Verdict({"path": mark_for(self._fault(case, answer))})

    def finding(self, case: Case, run: Run, criterion: str) -> Finding:
        cells, best = self._cells(case, run.answer), case.expected[2]
        problem = {
            "form": "did not return a list of moves",
            "illegal": f"made a move that is not legal at {cells[-1]}",
            "no dot": f"ended at {cells[-1]}, where there is no dot",
            "detour": f"did not take a shortest path to the dot at {cells[-1]}",
            "far": f"went to the dot at {cells[-1]}, which is not the closest",
        }[self._fault(case, run.answer)]
        evidence = f"It returned `{run.as_returned}`.", f"A right answer is `{best}`."
        return Finding(f"`{self.task.function}` {problem}.", evidence)

    def picture(self, case: Case, run: Run) -> Picture:
        atlas, moves = _atlas(case), run.answer if type(run.answer) is list else []
        theirs = [atlas.panel("Your path", atlas.states[0], moves)] if run.returned else []
        right = atlas.panel("A shortest path", atlas.states[0], case.expected[2])
        return picture("The maze", *theirs, right)

    def checks(self, case: Case, run: Run, criterion: str) -> Sequence[str]:
        length = f"isinstance(answer, list) and len(answer) == {len(case.expected[2])}"
        return [length, "state.hasFood(*state.walk(answer)[-1])"]

    def old_recognise(self, cases: Sequence[Case], runs: Sequence[Run]) -> str | None:
        """Ties and the order of moves vary, so a model seldom matches."""
        pairs = [(case, run.answer) for case, run in zip(cases, runs, strict=True)]
        reasons = {self._fault(*pair) for pair in pairs} - {""}
        if "detour" in reasons and reasons <= {"detour", "far"}:
            return "search-not-optimal"
        if reasons == {"far"} and all(self._ignores_walls(*pair) for pair in pairs):
            return "walls-ignored"
        return None

    def _ignores_walls(self, case: Case, answer: Any) -> bool:
        cells = self._cells(case, answer)
        apart = {d: abs(d[0] - cells[0][0]) + abs(d[1] - cells[0][1]) for d in case.expected[1]}
        return bool(apart[cells[-1]] == min(apart.values()))
