"""Mazes in words and pictures, and the verdicts on the corners problem and on the closest dot."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

from grader.contract.convention import Source
from grader.contract.judge import Assessment, Behaviour, Judge, Mistake
from grader.core.case import Case
from grader.core.recording import Stop
from grader.core.results import Finding, Picture
from grader.core.scoring import AtLeastOne, RareFaults, Verdict, mark_for
from grader.core.text import listing, plural, shown
from grader.domains.graphs.conventions.mazes import Cell, ClosestDotConvention, CornersConvention
from grader.domains.graphs.heuristics import StateSpace
from grader.domains.graphs.worlds.maze import MOVES, GameState

Rows = tuple[str, ...]
# Where Pacman is, and the dots that are left.
State = tuple[Cell, frozenset[Cell]]


def _in_words(state: State) -> str:
    cell, dots = state
    return f"at {cell} with {listing([str(dot) for dot in sorted(dots)]) or 'nothing'} left"


def _panel(rows: Rows, title: str, state: State, moves: Sequence[Any] = ()) -> dict[str, Any]:
    top, (cell, dots) = len(rows) - 1, state
    signs = dict.fromkeys(dots, ".") | {cell: "P"}
    drawn = [
        "".join("%" if s == "%" else signs.get((x, top - y), " ") for x, s in enumerate(row))
        for y, row in enumerate(rows)
    ]
    path = [[x, top - y] for x, y in GameState(drawn).walk(moves)] if moves else []
    return {"title": title, "rows": drawn, "path": path}


def _picture(panels: list[dict[str, Any]], caption: str = "The maze") -> Picture:
    return Picture("squares", {"caption": caption, "panels": panels, "tiles": False})


@dataclass(frozen=True, kw_only=True)
class MazeStates(StateSpace):
    """
    states      the state to which each of the case's paths leads
    best_steps  for each state but a goal, the first move of a best path and the state after it
    """

    rows: Rows
    states: Sequence[State]
    best_steps: Mapping[State, tuple[str, State]]

    def _best_path(self, state: State) -> list[str]:
        moves = []
        while state in self.best_steps:
            move, state = self.best_steps[state]
            moves.append(move)
        return moves

    def describe(self) -> dict[str, Any]:
        return {"maze": list(self.rows)}

    def state_in_words(self, state: int) -> str:
        return _in_words(self.states[state])

    def best_path_in_words(self, state: int) -> str:
        return "go " + ", ".join(self._best_path(self.states[state]))

    def picture(self, states: Sequence[int], *, solved: bool) -> Picture:
        first, *others = (self.states[state] for state in states)
        moves = self._best_path(first) if solved else []
        panels = [_panel(self.rows, "The state", first, moves)]
        panels += [_panel(self.rows, "One move later", state) for state in others]
        caption = f"A best path, of {plural(len(moves), 'move')}" if solved else "The maze"
        return _picture(panels, caption)


class MazeJudge(Judge[Any]):
    def describe(self, case: Case) -> dict[str, Any]:
        return {"maze": list(case.visible[0])}


class Reading(NamedTuple):
    """What a right corners problem says at the end of one path, as in `Tour.readings`. The `moves`
    out of a goal are None, as they are not judged."""

    state: State
    is_goal: bool
    moves: str | None


class _Difference(NamedTuple):
    """What the student's problem said instead, at the end of the path at this `position`."""

    criterion: str
    position: int
    said: Any


class CornersAssessment(Assessment[CornersConvention, Case[Any, Sequence[Reading]]]):
    """The goal test is judged wherever the student's moves lead, so a wrong or missing move costs
    only `successors`. But the moves must lead to a goal in some maze."""

    has_separate_faults = True

    @cached_property
    def _readings(self) -> dict[int, list[Any]]:
        """The student's goal test and moves, by the position of each path that they offer."""
        answer, count = self.run.answer, len(self.case.expected)
        if type(answer) is not list or len(answer) != count or answer[0] is None:
            return {position: [None, None] for position in range(count)}
        return {
            position: reading if type(reading) is list and len(reading) == 2 else [None, None]
            for position, reading in enumerate(answer)
            if reading is not None
        }

    @cached_property
    def _differences(self) -> dict[str, _Difference]:
        """The first for each criterion, in the order in which they occur."""
        first: dict[str, _Difference] = {}
        for position, (is_goal, moves) in self._readings.items():
            right = self.case.expected[position]
            if is_goal != right.is_goal:
                first.setdefault("goal", _Difference("goal", position, is_goal))
            if right.moves is not None and moves != right.moves:
                first.setdefault("successors", _Difference("successors", position, moves))
        return first

    def marks(self) -> Verdict:
        reasons = {criterion: criterion for criterion in self._differences}
        if not any(self.case.expected[position].is_goal for position in self._readings):
            reasons.setdefault("goal", "unreached")
        return Verdict({c: mark_for(reasons.get(c, "")) for c in self.task.points})

    def _shown(self, criterion: str) -> _Difference:
        """Where no goal is reached, this is the first wrong move, or else the last path."""
        last_path = _Difference("successors", -1, None)
        return self._differences.get(criterion) or self._differences.get("successors", last_path)

    def _moves(self, position: int) -> list[str]:
        return [MOVES[initial] for initial in self.case.visible[1][position]]

    def finding(self, criterion: str) -> Finding:
        wrong, name = self._shown(criterion), f"`{self.task.function}`"
        right, moves = self.case.expected[wrong.position], ", ".join(self._moves(wrong.position))
        where = f"After {moves or 'no move'}, Pacman is {_in_words(right.state)}."
        if wrong.criterion == "goal" and wrong.said:
            return Finding(f"{name} sees a goal before every corner is visited.", (where,))
        if wrong.criterion == "goal":
            return Finding(f"{name} sees no goal, though every corner is visited.", (where,))
        evidence = [where, f"It offers `{shown(wrong.said)}`, and should offer `{right.moves!r}`."]
        if criterion == "goal":
            evidence.append("Its moves reach no goal here, so its goal test cannot be tried.")
        return Finding(f"{name} gives the wrong successors.", tuple(evidence))

    def case_to_trace(self) -> Case:
        if not self.run.returned:
            return self.case
        rows, paths = self.case.visible
        path = paths[self._shown(self.criterion_shown).position]
        return replace(self.case, visible=(rows, [path]), memo={})

    def stops(self) -> Sequence[Stop]:
        """The calls along one path, of which the last to the faulty method is wrong."""
        stops, wrong = super().stops(), self._shown(self.criterion_shown)
        if not self.run.returned:
            return stops
        method = "isGoalState" if wrong.criterion == "goal" else "getSuccessors"
        calls = [at for at, stop in enumerate(stops) if stop.moment.stack[0].function == method]
        return [*stops[: calls[-1]], stops[calls[-1]]._replace(wrong=True)] if calls else stops

    def picture(self) -> Picture:
        rows, right, differences = self.case.visible[0], self.case.expected, self._differences
        criteria = self.criterion_shown, *self.task.points
        position = next((differences[c].position for c in criteria if c in differences), 0)
        panels = [_panel(rows, "The moves", right[0].state, self._moves(position))]
        if position > 0:
            panels.append(_panel(rows, "After them", right[position].state))
        return _picture(panels)

    def snippet(self, criterion: str) -> Source:
        if not self.run.returned:
            return self.convention.call_source(self.case)
        wrong = self._shown(criterion)
        right = self.case.expected[wrong.position]
        source = self.convention.source_until(self.case, wrong.position + 1)
        if wrong.criterion == "goal":
            return source._replace(checks=[f"answer[0] == {right.is_goal}"])
        return source._replace(checks=[f"answer[1] == {right.moves!r}"])

    def behaviour(self) -> Behaviour:
        first = next(iter(self._differences.values()), None)
        return dict.fromkeys(self.task.points, repr(first))


class CornersJudge(MazeJudge):
    scoring = {"goal": AtLeastOne("unreached")}


class Dots(NamedTuple):
    """The number of moves to each dot, and a shortest path to the closest."""

    start: State
    distances: Mapping[Cell, int]
    best_path: Sequence[str]


class ClosestDotAssessment(Assessment[ClosestDotConvention, Case[Any, Dots]]):
    @property
    def _moves(self) -> list[Any]:
        return self.run.answer if type(self.run.answer) is list else []

    @cached_property
    def cells(self) -> list[Cell]:
        """The cells that the path passes through, as far as it is legal."""
        return GameState(self.case.visible[0]).walk(self._moves)

    @property
    def fault(self) -> str:
        answer, dots = self.run.answer, self.case.expected
        if type(answer) is not list:
            return "form"
        if len(self.cells) <= len(answer):
            return "illegal"
        if self.cells[-1] not in dots.distances:
            return "no dot"
        if len(answer) > dots.distances[self.cells[-1]]:
            return "detour"
        return "far" if len(answer) > len(dots.best_path) else ""

    def marks(self) -> Verdict:
        return Verdict({"path": mark_for(self.fault)})

    def finding(self, criterion: str) -> Finding:
        end, best = self.cells[-1], self.case.expected.best_path
        problem = {
            "form": "did not return a list of moves",
            "illegal": f"made a move that is not legal at {end}",
            "no dot": f"ended at {end}, where there is no dot",
            "detour": f"did not take a shortest path to the dot at {end}",
            "far": f"went to the dot at {end}, which is not the closest",
        }[self.fault]
        evidence = f"It returned `{self.run.as_returned}`.", f"A right answer is `{best}`."
        return Finding(f"`{self.task.function}` {problem}.", evidence)

    def picture(self) -> Picture:
        rows, dots = self.case.visible[0], self.case.expected
        panels = [_panel(rows, "Your path", dots.start, self._moves)] if self.run.returned else []
        return _picture([*panels, _panel(rows, "A shortest path", dots.start, dots.best_path)])

    def snippet(self, criterion: str) -> Source:
        checks = [
            f"isinstance(answer, list) and len(answer) == {len(self.case.expected.best_path)}",
            "state.hasFood(*state.walk(answer)[-1])",
        ]
        return self.convention.call_source(self.case)._replace(checks=checks)


class ClosestDotJudge(MazeJudge):
    default_scoring = RareFaults()


def _makes_detours(runs: Sequence[ClosestDotAssessment]) -> bool:
    faults = {each.fault for each in runs if each.fault}
    return "detour" in faults and faults <= {"detour", "far"}


def _ignores_walls(runs: Sequence[ClosestDotAssessment]) -> bool:
    def ends_at_the_dot_that_looks_closest(each: ClosestDotAssessment) -> bool:
        x, y = each.cells[0]
        apart = {dot: abs(dot[0] - x) + abs(dot[1] - y) for dot in each.case.expected.distances}
        return apart[each.cells[-1]] == min(apart.values())

    faults = {each.fault for each in runs if each.fault}
    return faults == {"far"} and all(map(ends_at_the_dot_that_looks_closest, runs))


CORNERS_MISTAKES = (
    Mistake(
        "any-corner-is-a-goal",
        "One corner is taken for a goal",
        "Your goal test is true as soon as Pacman stands in a corner.",
        "What must a state remember, besides where he is?",
    ),
    Mistake(
        "corner-counted-twice",
        "A corner counts each time that it is visited",
        "Going back to a corner brings your problem closer to its goal.",
        "Does a state record how many visits there were, or which corners had one?",
    ),
    Mistake(
        "corners-shared-by-all-states",
        "All states share one record of the corners",
        "A corner that one path visits counts as visited on every other path too.",
        "Is that record a part of the state, and does each successor get a copy of its own?",
    ),
)
# Ties and the order of moves vary, so a model of these seldom matches.
DOT_MISTAKES = (
    Mistake(
        "search-not-optimal",
        "The search does not find shortest paths",
        "Your path reaches a dot, but by a longer way than it needs.",
        "Which of your searches promises the fewest moves?",
        _makes_detours,
    ),
    Mistake(
        "walls-ignored",
        "The closest dot is chosen as the crow flies",
        "You pick a dot first, by a distance that goes through walls, and then search for it.",
        "Could the goal test leave the choice of the dot to the search?",
        _ignores_walls,
    ),
)
