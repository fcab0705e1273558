"""Writing the game modules that students get from those that the child uses, so that their own
runs and the grader's cannot differ. `make starters` runs this for the bundled assignments."""

from __future__ import annotations

import ast
from functools import cache
from typing import Any, NamedTuple

from grader.assignment.loading import STARTER_FOLDER, bundled_names, load_assignment
from grader.assignment.tasks import module_source
from grader.contract.convention import Convention


def support_files(convention: Convention[Any]) -> dict[str, str]:
    """The source of each file that the task's snippets import, by file name."""
    renamed = convention.task.renamed
    return {
        f"{renamed.get(file[:-3], file[:-3])}.py": _self_contained(module)
        for file, module in convention.snippet_files.items()
    }


def _self_contained(module: str) -> str:
    """The module's source, preceded by that of each of the grader's modules that it imports."""
    parts = list(dict.fromkeys(_parts(module)))
    imports: dict[str, set[str]] = {}
    for node in (node for part in parts for node in part.imports):
        names = {alias.name for alias in node.names}
        if isinstance(node, ast.ImportFrom):
            imports.setdefault(f"from {node.module} import ", set()).update(names)
        else:
            imports |= {f"import {name}": set() for name in names}
    # As ruff sorts them: `__future__`, then `import x`, then `from x import y`.
    future = "from __future__ import "
    order = sorted(imports, key=lambda start: (start != future, start.startswith("from"), start))
    first, *others = (start + ", ".join(sorted(imports[start])) for start in order)
    opening = "\n".join([parts[-1].docstring, "", first, "", *others])
    gap = "\n\n\n" if parts[0].body.startswith(("def ", "class ", "@")) else "\n\n"
    return opening + gap + "\n\n\n".join(part.body for part in parts) + "\n"


class _Part(NamedTuple):
    docstring: str
    imports: tuple[ast.Import | ast.ImportFrom, ...]
    body: str


@cache
def _parts(module: str) -> list[_Part]:
    """A part for each module that this one needs, and last its own."""
    lines = module_source(module).split("\n")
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
    for assignment in map(load_assignment, bundled_names()):
        for kind in assignment.kinds():
            for file, text in support_files(kind.judge().convention).items():
                (assignment.folder / STARTER_FOLDER / file).write_text(text, encoding="utf-8")
