"""Reading a search's answer as the grader does, for the snippets in your feedback.

reader = Paths({"S": {"A": 1, "G": 5}, "A": {"G": 2}}, "S", ["G"])
path = reader.path((3, ["S", "A", "G"]))      # or "Path: S -> A -> G", or the goal's node
print(path, reader.cost_of(path))
"""

from __future__ import annotations

import ast
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from copy import deepcopy
from itertools import pairwise
from typing import Any

from grader.contract.reading import (
    MOST_ITEMS,
    NUMBER,
    Series,
    ancestors,
    as_list,
    is_number,
    lines_of,
    parts_of,
    printed_numbers,
    says_none,
    series_in,
)

_COST_LABELS = ("cost", "dist", "length|weight", "move", "step", "depth|level")
# After such a label, as in "cost from 0 to 4: 7".
_MOST_NUMBERS = 3
_PATH_LABEL, _ORDER_LABEL = "path|route|solution", "travers|order|visit|[bd]fs"


class Paths:
    """`edges` has each state's successors, with their costs. A subclass may work them out."""

    def __init__(
        self,
        edges: Mapping[Any, Mapping[Any, float]],
        start: Any,
        goals: Collection[Any],
        with_start: bool = True,
    ) -> None:
        self.edges, self.start, self.goals, self.with_start = edges, start, goals, with_start
        self._states = {start, *goals, *edges, *(to for each in edges.values() for to in each)}

    def successors(self, state: Any) -> Mapping[Any, float]:
        return self.edges.get(state, {})

    def state(self, value: Any) -> Any:
        """The state that this value is, or None."""
        with suppress(TypeError, ValueError):
            if value in self._states and not isinstance(value, bool):
                return value
        return None

    def printed(self, text: str) -> list[Series]:
        """Every list of states in the text."""
        by_name = {str(state): state for state in self._states}
        names = "|".join(map(re.escape, sorted(by_name, key=len, reverse=True)))
        found = series_in(text, rf"(?<![\w.])(?:{names})(?![\w*]|\.\d)")
        # As from `print(state, end="")`.
        joined = re.findall(r"(?m)^\w\w+$|(?<=: )\w\w+$", text)
        found += [Series(list(word), "") for word in joined if by_name.keys() >= set(word)]
        return [Series([by_name[name] for name in each.items], each.label) for each in found]

    def followed(self, moves: Sequence[Any]) -> list[Any] | None:
        """The states that these moves lead through, where moves have names."""
        return None

    def cost_of(self, path: Sequence[Any] | None) -> float | None:
        """None unless the path leads from the start to a goal."""
        if not path or path[0] != self.start or path[-1] not in self.goals:
            return None
        costs = [self.successors(state).get(after) for state, after in pairwise(path)]
        return None if None in costs else round(sum(cost or 0 for cost in costs), 6)

    def path(self, answer: Any) -> list[Any] | None:
        """The path that was returned or printed, right or wrong. None if there is none."""
        if isinstance(answer, str):
            return self._printed_path(answer)
        if (whole := self._trail(answer)) is not None:
            return self._completed(whole) or None
        parts = parts_of(answer) or (as_list(answer) or [])[:1]
        trails = [self._trail(part) for part in parts]
        paths = [self._completed(trail) for trail in trails if trail]
        # An order of visits may be a path too, but then it is not the shorter.
        if walks := [path for path in paths if self.cost_of(path) is not None]:
            return min(walks[:2], key=len)
        if [] in trails or any(part is None or part is False for part in parts):
            return None
        return next(iter(paths), None)

    def _completed(self, path: list[Any]) -> list[Any]:
        may_lack_it = not self.with_start and path[:1] != [self.start]
        return [self.start, *path] if may_lack_it and (path or self.start in self.goals) else path

    def _trail(self, value: Any) -> list[Any] | None:
        """The states in a list, in a table of parents, or in a node and its parents."""
        if isinstance(value, str):
            return self._printed_path(value)
        if isinstance(value, Mapping):
            return self._back_from_the_goal(value)
        if (items := as_list(value)) is None:
            own = getattr(value, "path", None)
            if (items := as_list(own) or ancestors(value)) == [value] and not parts_of(value):
                return None
        states = [self._state_in(item) for item in items]
        if all(state is not None for state in states):
            return states or (self.followed([]) if self.start in self.goals else None) or []
        return self.followed(items)

    def _state_in(self, item: Any) -> Any:
        """An item of a path may also be a node, or a pair such as (move, state)."""
        parts = [] if isinstance(item, list) and self.edges else parts_of(item)
        return next((s for s in map(self.state, [item, *parts]) if s is not None), None)

    def _back_from_the_goal(self, parents: Mapping[Any, Any]) -> list[Any] | None:
        table = {self.state(key): self._state_in(each) for key, each in parents.items()}
        if not table or None in table:
            return None
        path = [goal for goal in self.goals if goal in table][:1]
        while path and path[-1] != self.start and len(path) < MOST_ITEMS:
            if table.get(path[-1]) is None:
                return []
            path.append(table[path[-1]])
        return path[::-1]

    def _printed_path(self, text: str) -> list[Any] | None:
        """The last that leads from the start to a goal, but one that is called a path first. A
        state on its own comes last, as it may be only a mention of the goal."""
        ends = {self.start, *self.goals}
        best: tuple[tuple[bool, ...], list[Any] | None] = (), None
        for items, label in self.printed(text):
            path, is_named = self._completed(items), bool(re.search(_PATH_LABEL, label))
            is_walk = self.cost_of(path) is not None
            is_attempt = len(path) > 1 and path[-1] in ends and not ends.isdisjoint(path[:2])
            is_attempt = (is_attempt or (len(path) > 2 and path[-1] in self.goals)) and is_named
            if is_walk or (is_attempt and not says_none(label) and path[0] != path[-1]):
                rank = is_walk and len(items) > 1, is_walk and is_named, is_walk
                best = max((rank, path), best, key=lambda each: each[0])
        return best[1]

    def numbers(self, answer: Any) -> list[float]:
        """Those that may be meant as the cost."""
        if not isinstance(answer, str):
            found = [answer] if is_number(answer) else parts_of(answer)
            return [float(each) for each in found if is_number(each)]
        labelled = [label for label in _COST_LABELS if re.search(label, answer, re.IGNORECASE)]
        if not labelled and says_none(answer):
            return []
        if not labelled:
            return printed_numbers(answer)[-1:]
        return [n for label in labelled for n in printed_numbers(answer, label)[:_MOST_NUMBERS]]

    def distance(self, answer: Any) -> list[float]:
        """The goal's, in a table of every state's distance from the start. Empty if it has none."""
        (goal,) = self.goals
        for table in self._printed_tables(answer) if isinstance(answer, str) else [answer]:
            for part in (table, *parts_of(table)):
                rows = part if isinstance(part, Mapping) else dict(enumerate(as_list(part) or ()))
                if self.numbers(rows.get(self.start))[:1] == [0]:
                    return self.numbers(rows.get(goal))[:1]
        return []

    def _printed_tables(self, text: str) -> Iterator[Any]:
        """A line for each state, which ends in its name and its distance; or a dict or a list."""
        by_name, rows = {str(state): state for state in self._states}, {self.start: 0.0}
        lines = lines_of(re.sub(r"(?i)\binf\w*|∞", "1e99", text))
        for line in reversed(lines):
            if literal := re.search(r"[\[{].*[\]}]", line):
                with suppress(ValueError, TypeError, SyntaxError, MemoryError, RecursionError):
                    yield ast.literal_eval(literal[0])
        for line in lines:
            words = [
                w for w in re.findall(r"[\w.]*\w", line) if w in by_name or re.fullmatch(NUMBER, w)
            ]
            if len(words) > 1 and words[-2] in by_name and re.fullmatch(NUMBER, words[-1]):
                rows[by_name[words[-2]]] = float(words[-1])
        yield rows

    def order(self, answer: Any) -> list[Any]:
        """The states in the order in which they were visited: of several lists, the fullest."""
        if isinstance(answer, str):
            lists = self.printed(answer)
        else:
            parts = [
                list(each) if isinstance(each, dict) else each
                for each in (answer, *parts_of(answer))
            ]
            lists = [Series(self._trail(part) or [], "") for part in reversed(parts)]

        def rank(series: Series) -> tuple[Any, ...]:
            items, label = series
            is_named = bool(re.search(_ORDER_LABEL, label)) and "{" not in label
            return (
                len(set(items)),
                items[:1] == [self.start],
                len(set(items)) == len(items),
                is_named,
            )

        from_the_start = [
            each for each in lists if each.items[:1] == [self.start] and each.items[1:]
        ]
        items = max(reversed(from_the_start or lists), key=rank, default=Series([], "")).items
        # A heading such as "from S" may run into the list.
        is_echoed = isinstance(answer, str) and items[:2] == [self.start] * 2
        return items[1:] if is_echoed else items


class _Watching:
    """`looked_up` has the states whose successors were asked for, in order and each once. Those
    are not a search's expansions if the graph `was_read_whole`."""

    def __init__(self, *content: Any) -> None:
        super().__init__(*content)
        self.looked_up: list[Any] = []
        self.was_read_whole = self._were_states_listed = False

    def __getitem__(self, state: Any) -> Any:
        found = super().__getitem__(state)  # type: ignore[misc]
        if state not in self.looked_up:
            self.looked_up.append(state)
        if self._were_states_listed and len(self.looked_up) == len(self):  # type: ignore[arg-type]
            self.was_read_whole = True
        return found


class WatchedDict(_Watching, dict[Any, Any]):
    def get(self, state: Any, default: Any = None) -> Any:
        if state in self:
            return self[state]
        return default

    def __iter__(self) -> Any:
        return iter(self.keys())

    def keys(self) -> Any:
        self._were_states_listed = True
        return super().keys()

    def items(self) -> Any:
        self.was_read_whole = True
        return super().items()

    def values(self) -> Any:
        self.was_read_whole = True
        return super().values()

    def __deepcopy__(self, memo: Any) -> Any:
        return deepcopy(dict(super().items()))


class WatchedList(_Watching, list[Any]):
    def __iter__(self) -> Iterator[Any]:
        self.was_read_whole = True
        return super().__iter__()

    def __deepcopy__(self, memo: Any) -> Any:
        return deepcopy(list(super().__iter__()))
