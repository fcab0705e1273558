"""The problems that can be graded, a package for each. No list of them is kept anywhere.

A domain's `__init__` names its kinds of task in `KINDS`, relative to itself. A name such as
"tree with game" stands for `kind = "tree"` in a task that has the key `game`, and
"graph with interface grid" for one in which that key has that value. A domain's parts have the same
names in every domain:

    settings     its keys in assignment.toml
    authoring    each `Kind`, with its cases and models. It alone imports `reference`. It may have
                 `guesses`, for `grader adopt`
    judge        each `Assessment`. It ships in the kit, as `mistakes` does
    mistakes     each `Mistake`
    convention   how a function is called. It is sent to the child, with all that it imports
    worlds       the objects that a student's code is handed
"""

from __future__ import annotations

import pkgutil
from collections.abc import Callable, Iterable
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any


@cache
def kinds() -> dict[str, str]:
    """For each `kind` in assignment.toml, where its `Kind` is, as "module:class"."""
    packages = [f"{__name__}.{each.name}" for each in pkgutil.iter_modules(__path__)]
    return {
        name: f"{package}.{place}"
        for package in packages
        for name, place in import_module(package).KINDS.items()
    }


def guessers() -> list[Callable[[Any], Iterable[Any]]]:
    """Each domain's function from an `Entry` to its guesses. See `grader.contract.guessing`."""
    files = sorted(Path(__file__).parent.glob("*/authoring/guesses.py"))
    return [
        import_module(f"{__name__}.{file.parts[-3]}.authoring.guesses").guesses for file in files
    ]
