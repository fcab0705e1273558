"""Finding, among the files that a student handed in, the ones to run. Standard library only."""

from __future__ import annotations

from collections.abc import Mapping

from grader.decoding import decode
from grader.suite import Program, Suite


class Refused(Exception):
    """There is nothing here that can be graded. The message tells the instructor why."""


def select_program(suite: Suite, files: Mapping[str, bytes]) -> Program:
    sources = {name: decode(data).encode() for name, data in files.items() if name.endswith(".py")}
    if len(sources) == 1 == len(suite.files):
        ((origin, source),), (wanted,) = sources.items(), suite.files
        return Program({**suite.provided, wanted: source}, {wanted: origin})
    if not sources.keys() & suite.files.keys():
        raise Refused(f"no {' or '.join(suite.files)} was handed in")
    return Program({**suite.provided, **sources}, {name: name for name in sources})
