"""Writing the game modules that students get from those that the child uses, so that their own
runs and the grader's cannot differ. `make starters` runs this for the bundled assignments."""

from __future__ import annotations

import ast
import importlib.util
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from grader.contract.convention import Convention


def other_name(module: str) -> str:
    return f"grader_{module.rpartition('.')[2]}"


def renamings(convention: Convention[Any], starter: Mapping[str, bytes]) -> dict[str, str]:
    """A starter's game.py may be the course's own game, behind an adapter, or another task's.
    Ours then goes by its other name."""
    return {
        file.removesuffix(".py"): other_name(module)
        for file, module in convention.support.items()
        if file in starter and (convention.task.adapter or f"{other_name(module)}.py" in starter)
        if standing_alone(module).partition("\n")[0].encode() not in starter[file]
    }


def support_files(convention: Convention[Any]) -> dict[str, str]:
    """What its snippets import, by the names under which they do."""
    renamed = convention.task.renamed
    return {
        f"{renamed.get(file[:-3], file[:-3])}.py": standing_alone(module)
        for file, module in convention.support.items()
    }


def standing_alone(module: str) -> str:
    """Its source, with that of the grader's modules which it imports written in above it."""
    parts = list(dict.fromkeys(_parts(module)))
    imports: dict[str, set[str]] = {}
    for node in (node for part in parts for node in part.imports):
        names = {alias.name for alias in node.names}
        if isinstance(node, ast.ImportFrom):
            imports.setdefault(f"from {node.module} import ", set()).update(names)
        else:
            imports |= {f"import {name}": set() for name in names}
    future = "from __future__ import "
    order = sorted(imports, key=lambda opening: (opening != future, opening[0] == "f", opening))
    first, *others = (opening + ", ".join(sorted(imports[opening])) for opening in order)
    opening = "\n".join([parts[-1].docstring, "", first, "", *others])
    gap = "\n\n\n" if parts[0].body.startswith(("def ", "class ", "@")) else "\n\n"
    return opening + gap + "\n\n\n".join(part.body for part in parts) + "\n"


class _Part(NamedTuple):
    docstring: str
    imports: tuple[ast.Import | ast.ImportFrom, ...]
    body: str


@cache
def _parts(module: str) -> list[_Part]:
    """Those of the modules that it needs, and last its own."""
    spec = importlib.util.find_spec(module)
    assert spec is not None and spec.origin is not None
    lines = Path(spec.origin).read_text(encoding="utf-8").split("\n")
    docstring, *nodes = ast.parse("\n".join(lines)).body
    imports = [node for node in nodes if isinstance(node, ast.Import | ast.ImportFrom)]
    own = {n: name for n in imports if (name := getattr(n, "module", "")).startswith("grader.")}
    part = _Part(
        "\n".join(lines[: docstring.end_lineno]),
        tuple(node for node in imports if node not in own),
        "\n".join(lines[imports[-1].end_lineno :]).strip(),
    )
    return [*(each for name in own.values() for each in _parts(name)), part]


if __name__ == "__main__":
    from grader.assignment.loading import STARTER_FOLDER, bundled_names, load_assignment

    for assignment in map(load_assignment, bundled_names()):
        for kind in assignment.kinds():
            for file, text in support_files(kind.judge().convention).items():
                (assignment.folder / STARTER_FOLDER / file).write_text(text, encoding="utf-8")
