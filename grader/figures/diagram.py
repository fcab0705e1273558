"""Any small tree with labelled nodes, as an instructor's own task draws it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from grader.figures.drawing import render

_COLUMN, _ROW = 44, 62


def html(data: dict[str, Any]) -> str:
    nodes = data["nodes"]
    places: dict[int, tuple[float, int]] = {}

    def place(index: int, left: int, depth: int) -> int:
        """Lay a subtree out from column `left`. Returns the first column that is still free."""
        middles = []
        free = left
        for child in nodes[index]["children"]:
            if child is None:
                middles.append(_COLUMN * (free + 0.5))
                free += 1
            else:
                free = place(child, free, depth + 1)
                middles.append(places[child][0])
        across = (middles[0] + middles[-1]) / 2 if middles else _COLUMN * (left + 0.5)
        places[index] = across, _ROW * depth + _ROW // 2
        return max(free, left + 1)

    width = _COLUMN * place(0, 0, 0)
    height = max(down for _, down in places.values()) + _ROW // 2
    return render(
        "grader.figures",
        "diagram.html",
        nodes=nodes,
        places=places,
        width=width,
        height=height,
        outline=text(data),
    )


def text(data: dict[str, Any]) -> str:
    nodes = data["nodes"]

    def lines(index: int | None, indent: str) -> Iterator[str]:
        if index is None:
            yield f"{indent}(none)"
            return
        node = nodes[index]
        fill = "" if node["fill"] == "plain" else f" {node['fill']}"
        yield f"{indent}{node['label']}{fill}{'  <-- here' if node['marked'] else ''}"
        for child in node["children"]:
            yield from lines(child, indent + "    ")

    return "\n".join(lines(0, ""))
