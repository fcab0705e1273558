"""Reading a colouring or a Sudoku as the grader does, for the snippets in your feedback."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from numbers import Integral
from typing import Any

from grader.contract.reading import as_list, lines_of, parts_of, says_none

_BETWEEN = r"""(?:[\s:=>'",→-]|\b(?:is|gets|has|colou?r(?:ed)?|with|assigned)\b)*"""


def colouring(answer: Any, regions: Sequence[Any], colours: Sequence[Any], are_given: bool) -> Any:
    """Each region's colour, by the region's name, or None if the answer holds no colouring. Unless
    the `colours` are given, code may call them what it likes."""
    found = _printed(answer, regions) if isinstance(answer, str) else _returned(answer, regions)
    if found is None:
        return None
    labels = list(dict.fromkeys(map(str, found.values())))
    names = {str(colour): colour for colour in colours}
    if not are_given and not names.keys() >= set(labels):
        if set(labels) <= set(map(str, range(len(colours)))):
            labels = list(map(str, range(len(colours))))
        chosen = [label for label in labels if label not in ("None", "-1", "")]
        names = dict(zip(chosen, colours, strict=False))
    return {str(region): names.get(str(label), str(label)) for region, label in found.items()}


def _is_label(value: Any) -> bool:
    return isinstance(value, Integral | str | None) and not isinstance(value, bool)


def _returned(answer: Any, regions: Sequence[Any]) -> Mapping[Any, Any] | None:
    """It may lie in a tuple, or be the first of all the solutions."""
    items = as_list(answer)
    if isinstance(answer, Mapping) and answer and set(answer) <= set(regions):
        return answer if all(map(_is_label, answer.values())) else None
    if items and len(items) == len(regions) and all(map(_is_label, items)):
        return dict(zip(regions, items, strict=True))
    if items and all(
        type(each) is tuple and len(each) == 2 and each[0] in regions for each in items
    ):
        return dict(items)
    parts = parts_of(answer) or (items or [])[:1]
    if any(part is False for part in parts):
        return None
    return next(filter(None, (_returned(part, regions) for part in parts)), None)


def _printed(text: str, regions: Sequence[Any]) -> Mapping[Any, Any] | None:
    """The last one: a line for each region, a dict, or a list of colours."""
    lines = [line for line in lines_of(text) if line.strip()]
    if lines and says_none(lines[-1]):
        return None
    return next(reversed([*_lists_of_colours(lines, regions), *_by_region(lines, regions)]), None)


def _by_region(lines: Sequence[str], regions: Sequence[Any]) -> Iterator[Mapping[Any, Any]]:
    """Numbered regions may be counted from 1."""
    pair = re.compile(rf"(?i)\b([A-Z]|\d+)\b(?=[\s:=>'\",→-]){_BETWEEN}(\w+)")
    names = list(map(str, regions))
    from_one = [str(region + 1) for region in regions] if type(regions[0]) is int else names
    pairs = [(each[1], each[2]) for line in lines for each in pair.finditer(line)]
    for end in range(len(regions), len(pairs) + 1):
        latest = dict(pairs[end - len(regions) : end])
        for spelling in (from_one, names):
            if latest.keys() == set(spelling):
                yield {region: latest[name] for region, name in zip(regions, spelling, strict=True)}


def _lists_of_colours(lines: Sequence[str], regions: Sequence[Any]) -> Iterator[Mapping[Any, Any]]:
    for line in lines:
        listed = line.rpartition(":")[2].rpartition("[")[2]
        labels = re.findall(r"-?\w+", listed)
        is_list = "[" in line or all(label.lstrip("-").isdigit() for label in labels)
        if is_list and len(labels) == len(regions):
            yield dict(zip(regions, labels, strict=True))


def sudoku(answer: Any) -> list[int] | None:
    """The 81 cells by rows, with 0 for an empty one. None if the answer holds no grid."""
    if isinstance(answer, str):
        return _printed_grid(answer)
    cells = list(answer.values()) if isinstance(answer, Mapping) else as_list(answer) or []
    if isinstance(answer, Mapping) and len(cells) == 81:
        cells = [answer[key] for key in sorted(answer)]
    if len(cells) == 9:
        rows = [list(row) if isinstance(row, str) else as_list(row) or [] for row in cells]
        cells = [cell for row in rows if len(row) == 9 for cell in row]
    if len(cells) == 81:
        # A cell may hold its domain.
        values = ("".join(map(str, c)) if isinstance(c, list | set) else str(c) for c in cells)
        return [int(value) if value in list("123456789") else 0 for value in values]
    parts = parts_of(answer)
    if any(part is False for part in parts):
        return None
    return next(filter(None, map(sudoku, parts)), None)


def _printed_grid(text: str) -> list[int] | None:
    """The last one, unless words after it say that there is no solution."""
    found: list[int] | None = None
    lines = [line for line in lines_of(text) if re.search(r"\w", line.replace("_", ""))]
    rows = [re.findall(r"[\d._]", line.rpartition(":")[2]) for line in lines]
    for (count, said_none), group in groupby(
        zip(rows, lines, strict=True), lambda each: (len(each[0]), says_none(each[1]))
    ):
        cells = [cell for row, _ in group for cell in row]
        if said_none:
            found = None
        elif count in (9, 81) and len(cells) >= 81:
            found = [int(cell) if cell.isdigit() else 0 for cell in cells[-81:]]
    return found
