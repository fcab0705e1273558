"""Calling a search that is given a whole graph, grid or puzzle as plain data.

A case's visible part is Python text, which defines the inputs and a `reader` for the answer.
"""

from __future__ import annotations

import ast
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypeVar

from grader.contract.convention import Convention, Source
from grader.core.case import Case
from grader.core.tasks import Call
from grader.domains.graphs.conventions.search import about_the_answer, stated
from grader.domains.graphs.settings import (
    GivenGraphSettings,
    GridSettings,
    SlidingSettings,
    WholeSettings,
)
from grader.domains.graphs.worlds import boards, paths
from grader.domains.graphs.worlds.boards import GridPaths, Tiles
from grader.domains.graphs.worlds.graph import Graph
from grader.sandbox.child.world import World

S = TypeVar("S", bound=WholeSettings)

_CLASSES = {
    each.__name__: each
    for each in (paths.Paths, paths.WatchedDict, paths.WatchedList, GridPaths, boards.PuzzlePaths)
}
# By `successors`: what a state's entry holds, with an example.
_ENTRIES = {
    "pairs": "a list of `(successor, cost)` pairs",
    "cost_first": "a list of `(cost, successor)` pairs",
    "dict": "a dict of each successor's cost",
    "names": "a list of its successors",
    "set": "a set of its successors",
}


class WholeConvention(Convention[S]):
    support: Mapping[str, str] = {"grader_paths.py": paths.__name__}
    has_own_call = True

    def call(self, function: Any, world: World) -> Any:
        names: dict[str, Any] = dict(_CLASSES)
        exec(world.visible, names)
        reader, graph = names["reader"], names.get("graph")
        answer = self.invoke(function, world, **names)
        is_seen = not getattr(graph, "was_read_whole", True)
        return *stated(
            answer, reader, self.settings
        ), graph.looked_up if graph and is_seen else None

    def call_source(self, case: Case) -> Source:
        classes = ", ".join(name for name in _CLASSES if f" {name}(" in case.visible)
        imports = [f"from {next(iter(self.support)).removesuffix('.py')} import {classes}"]
        return self.written(Source("", [case.visible], imports))

    def _defining(self, values: Mapping[str, str], reader: str) -> str:
        """Of the `values`, only those that the call needs."""
        texts = [self.inputs[name] for name in self.form.uses if name in self.inputs]
        needed = [name for name in values if any(name in text for text in texts)]
        return "\n".join([*(f"{name} = {values[name]}" for name in needed), f"reader = {reader}"])

    @property
    def _options(self) -> str:
        return "" if self.settings.with_start else ", with_start=False"


class GivenGraphConvention(WholeConvention[GivenGraphSettings]):
    inputs: Mapping[str, str] = {
        "graph": "graph",
        "start": "start",
        "goal": "goal",
        "estimates": "estimates",
        "heuristic": "lambda state, *_: estimates[state]",
        "states": "states",
        "n": "len(states)",
        "costs": "costs",
    }

    def __init__(self, task: Any) -> None:
        super().__init__(task)
        self.false_is_none = "order" not in self.settings.returns

    def usual_call(self) -> Call:
        has_goal = (
            not {"order", "distances"} & set(self.settings.returns) or self.settings.is_informed
        )
        goal, estimates = (
            ["goal"] if has_goal else [],
            ["estimates"] if self.settings.is_informed else [],
        )
        return Call(arguments=["graph", "start", *goal, *estimates])

    @property
    def estimates_on_edges(self) -> bool:
        """A greedy search that gets no estimates finds them where the costs would be."""
        is_told = self.form.uses.keys() & {"estimates", "heuristic"}
        return self.settings.algorithm == "greedy" and not is_told

    def value(self, name: str) -> Any:
        return int(name) if self.settings.states == "numbers" else name

    def visible(self, graph: Graph) -> str:
        """The graph has an entry for each of its states, in the order to be given."""
        value = self.value
        edges = {value(s): {value(to): c for to, c in e.items()} for s, e in graph.edges.items()}
        estimates = {value(state): graph.estimate(state) for state in graph.edges}
        goals, shown = list(map(value, graph.goals)), edges
        if self.estimates_on_edges:
            shown = {state: {to: estimates[to] for to in each} for state, each in edges.items()}
        values = {
            "graph": self._written(shown),
            "start": repr(value(graph.start)),
            "goal": repr(goals[0]) if goals else "None",
            "estimates": repr(estimates),
            "states": repr(list(edges)),
            "costs": repr(
                {(s, to): cost for s, each in edges.items() for to, cost in each.items()}
            ),
        }
        return self._defining(values, f"Paths({edges}, {values['start']}, {goals}{self._options})")

    def _written(self, edges: Mapping[Any, Mapping[Any, float]]) -> str:
        settings = self.settings
        if settings.interface == "matrix":
            return repr([[each.get(to, 0) for to in edges] for each in edges.values()])
        if settings.interface == "edges":
            triples = [(s, to, cost) for s, each in edges.items() for to, cost in each.items()]
            once = (edge for edge in triples if settings.directed or edge[0] < edge[1])
            return repr([edge if settings.weighted else edge[:2] for edge in once])
        entries = {state: self._entry(each) for state, each in edges.items()}
        if settings.interface == "list":
            return f"WatchedList([{', '.join(entries.values())}])"
        return "WatchedDict({" + ", ".join(f"{s!r}: {each}" for s, each in entries.items()) + "})"

    def _entry(self, costs: Mapping[Any, float]) -> str:
        if self.settings.successors == "set":
            return "{" + ", ".join(map(repr, costs)) + "}" if costs else "set()"
        swapped = [(cost, to) for to, cost in costs.items()]
        forms = {"pairs": list(costs.items()), "cost_first": swapped, "names": list(costs)}
        return repr(forms.get(self.settings.successors, costs))

    def call_source(self, case: Case) -> Source:
        return super().call_source(case)._replace(walks_sets=self.settings.successors == "set")

    def rules(self) -> Iterator[str]:
        settings, uses = self.settings, self.form.uses
        edge = "`(from, to, cost)`" if settings.weighted else "`(from, to)`"
        number = "the edge's cost" if settings.weighted else "1"
        table = f"`graph` is a {settings.interface} that has, for every state, "
        yield {
            "matrix": f"`graph[a][b]` is {number} if there is an edge from `a` to `b`, or else 0.",
            "edges": f"`graph` is a list of {edge}.",
        }.get(settings.interface, f"{table}{_ENTRIES[settings.successors]}.")
        names = "single capital letters" if settings.states == "letters" else "numbers from 0"
        direction = "may lead only one way" if settings.directed else "leads both ways"
        yield f"States are {names}. An edge {direction}, and graphs can have cycles."
        if self.estimates_on_edges:
            yield "In place of its cost, an edge has the estimate of the state that it leads to."
        explained = {
            "estimates": "`estimates` is a dict of each state's estimate, h.",
            "heuristic": "`heuristic(state)` gives a state's estimate, h.",
            "states": "`states` lists them all.",
            "n": "`n` is the number of states.",
            "costs": "`costs[a, b]` is the cost of the edge from `a` to `b`.",
        }
        yield from (sentence for name, sentence in explained.items() if uses[name])
        if not uses["start"]:
            yield f"The start is the first state, {'S' if settings.states == 'letters' else 0}."
        if not uses["goal"] and {"path", "cost"} & set(settings.returns):
            yield f"The goal is {'G' if settings.states == 'letters' else 'the last state'}."
        yield from about_the_answer(settings)


class GridConvention(WholeConvention[GridSettings]):
    support: Mapping[str, str] = {"grader_boards.py": boards.__name__}
    inputs: Mapping[str, str] = {
        "grid": "grid",
        "start": "start",
        "goal": "goal",
        "rows": "len(grid)",
        "columns": "len(grid[0])",
    }

    def usual_call(self) -> Call:
        return Call(arguments=["grid", "start", "goal"])

    def written_cell(self, cell: Sequence[int]) -> tuple[int, ...]:
        return tuple(reversed(cell) if self.settings.column_first else cell)

    def visible(self, grid: GridPaths) -> str:
        settings, (goal,) = self.settings, grid.goals
        free, wall, *marks = settings.cells
        cells = [[wall if sign == "#" else free for sign in row] for row in grid.rows]
        for (row, column), mark in zip((grid.start, goal), marks, strict=False):
            cells[row][column] = mark
        ends = {"start": self.written_cell(grid.start), "goal": self.written_cell(goal)}
        options = self._options + (f", diagonal={grid.diagonal}" if grid.diagonal else "")
        options += ", column_first=True" if settings.column_first else ""
        return self._defining(
            {"grid": repr(cells), **{name: repr(cell) for name, cell in ends.items()}},
            f"GridPaths({grid.rows}, {grid.start}, {goal}{options})",
        )

    def rules(self) -> Iterator[str]:
        settings = self.settings
        free, wall, *marks = settings.cells
        ends = f" The start holds `{marks[0]!r}`, and the goal `{marks[1]!r}`." if marks else ""
        yield (
            f"`grid` is a list of rows, in which `{free!r}` is an open cell and `{wall!r}` a wall."
            f"{ends} It is {'square' if settings.square else 'not always square'}."
        )
        order = "(column, row)" if settings.column_first else "(row, column)"
        yield f"A cell is a tuple, `{order}`, counted from 0."
        if not (self.form.uses["start"] or marks):
            yield "The start is the top left cell, and the goal the bottom right."
        if settings.neighbours == 4:
            yield "A step goes up, down, left or right, and costs 1."
        else:
            yield (
                "A step goes to any of the eight neighbours. It costs 1, and a diagonal one "
                f"{settings.diagonal_cost:g}. You may forbid cutting the corner of a wall, or not."
            )
        yield from about_the_answer(settings, has_moves=True)


def in_form(tiles: Tiles, example: Any) -> Any:
    """The board, written as the example is: flat or in rows, and with its types and its blank."""
    has_rows = len(example) == 3
    cells = [cell for row in example for cell in row] if has_rows else list(example)
    by_tile = dict(zip(boards.tiles_of(example) or (), cells, strict=True))

    def like(model: Any, items: Sequence[Any]) -> Any:
        return "".join(items) if isinstance(model, str) else type(model)(items)

    flat = [by_tile[tile] for tile in tiles]
    rows = [like(example[0], flat[at : at + 3]) for at in (0, 3, 6)] if has_rows else flat
    return like(example, rows)


class SlidingConvention(WholeConvention[SlidingSettings]):
    support: Mapping[str, str] = {"grader_boards.py": boards.__name__}
    inputs: Mapping[str, str] = {
        "start": "start",
        "goal": "goal",
        "blank": "divmod(reader.start.index(0), 3)",
    }

    def usual_call(self) -> Call:
        return Call(arguments=["start", "goal"])

    def visible(self, start: Tiles) -> str:
        example = ast.literal_eval(self.settings.goal.strip())
        return self._defining(
            {"start": repr(in_form(start, example)), "goal": repr(example)},
            f"PuzzlePaths({start}, {boards.tiles_of(example)}{self._options})",
        )

    def rules(self) -> Iterator[str]:
        yield (
            f"The goal is `{self.settings.goal}`, and `start` is a board of the same form. It can "
            f"be solved in at most {self.settings.moves} moves, each of which costs 1."
        )
        if self.form.uses["blank"]:
            yield "`blank` is the `(row, column)` of the start's blank."
        yield from about_the_answer(self.settings, has_moves=True)
