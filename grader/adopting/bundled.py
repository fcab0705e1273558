"""Guessing that a function is a bundled assignment's, as it has that one's name and parameters."""

from __future__ import annotations

import ast
from functools import cache

from grader.adopting.outline import Outline
from grader.assignment.loading import STARTER_FOLDER, bundled_folder, bundled_names, read_settings
from grader.contract.guessing import BUNDLED, Guess
from grader.core.decoding import read_text

# Tasks with these keys need files of their assignment's own.
_NOT_PORTABLE = {"game", "adapter", "problems", "tests"}


def bundled_guesses(function: str, outline: Outline) -> list[Guess]:
    node = outline.functions.get(function)
    return _by_signature().get((function, _required(node)), []) if node else []


def _required(function: ast.FunctionDef) -> tuple[str, ...]:
    required = function.args.args[: len(function.args.args) - len(function.args.defaults)]
    return tuple(parameter.arg for parameter in required)


@cache
def _by_signature() -> dict[tuple[str, tuple[str, ...]], list[Guess]]:
    """As the starters have them. A task that names a class goes with each of its methods."""
    found: dict[tuple[str, tuple[str, ...]], list[Guess]] = {}
    for name in bundled_names():
        settings = read_settings(bundled_folder() / name)
        shared = {key: each for key, each in settings.get("limits", {}).items() if "cpu" in key}
        for table in filter(_NOT_PORTABLE.isdisjoint, settings["tasks"]):
            starter = Outline(read_text(bundled_folder() / name / STARTER_FOLDER / table["file"]))
            graded = table.get("function", table["name"])
            keys = {key: each for key, each in table.items() if key != "file"}
            keys |= {"function": graded, "limits": shared | table.get("limits", {})}
            guess = Guess(f"`{table['name']}` of the bundled `{name}`", keys, BUNDLED)
            for function, node in starter.functions.items():
                if graded in (function, function.partition(".")[0]):
                    found.setdefault((function, _required(node)), []).append(guess)
    return found
