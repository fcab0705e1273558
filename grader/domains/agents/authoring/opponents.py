"""From an opponent's keys in assignment.toml to its script. The built-in ones are the reference's
own files, which travel as text, so a kit holds only those that it plays against."""

from __future__ import annotations

import re
from collections.abc import Iterator
from importlib.resources import files
from typing import NamedTuple

from grader.contract.kind import Folder
from grader.core.tasks import Script
from grader.core.text import listing, plural
from grader.domains.agents.referee import Opponent
from grader.domains.agents.settings import AgentSettings, OpponentSettings

_STAFF_AGENT = re.compile(r"\s*([^:]+\.py)\s*:\s*([^\W\d]\w*(?:\.[^\W\d]\w*)?)\s*")


class _BuiltIn(NamedTuple):
    """`modules` are in `reference`, and the first has the `function`. `key` bounds its work."""

    function: str
    modules: tuple[str, ...]
    description: str
    key: str = ""


_BUILT_IN = {
    "random": _BuiltIn("at_random", ("players", "game"), "plays at random"),
    "greedy": _BuiltIn(
        "greedy",
        ("players", "game"),
        "wins at once if it can, and otherwise takes the move that the course's evaluation "
        "likes best",
    ),
    "alphabeta": _BuiltIn(
        "look_ahead",
        ("lookahead", "alphabeta", "players", "game"),
        "looks {} ahead, with the course's evaluation",
        "depth",
    ),
    "mcts": _BuiltIn(
        "mcts", ("mcts", "game"), "uses Monte Carlo tree search, with {} a move", "playouts"
    ),
}


def _built_in(settings: OpponentSettings) -> _BuiltIn | None:
    return _BUILT_IN.get(re.sub(r"[\s_-]", "", settings.plays.lower()))


def problems_of(name: str, settings: OpponentSettings) -> Iterator[str]:
    built_in, where = _built_in(settings), f"`opponents.{name}`"
    if built_in is None and not _STAFF_AGENT.fullmatch(settings.plays):
        known = listing([f'"{each}"' for each in _BUILT_IN], "or")
        yield (
            f"in {where}, `plays` cannot be {settings.plays!r}; use {known}, or name your own "
            'agent as "staff.py:choose"'
        )
    if not 0 < settings.share <= 1:
        yield f"in {where}, `share` must be above 0 and at most 1; write 85% as 0.85"
    for kind, each in _BUILT_IN.items():
        if each.key and each is built_in and getattr(settings, each.key) is None:
            yield f'in {where}, "{kind}" needs `{each.key}`; add it'
        if each.key and each is not built_in and getattr(settings, each.key) is not None:
            yield f'in {where}, `{each.key}` is only for "{kind}"; remove it'


def is_hidden(settings: OpponentSettings) -> bool:
    return settings.hidden or _built_in(settings) is None


def uses_the_evaluation(settings: OpponentSettings) -> bool:
    return _built_in(settings) in (_BUILT_IN["greedy"], _BUILT_IN["alphabeta"])


def description(settings: OpponentSettings) -> str:
    if (built_in := _built_in(settings)) is None:
        return "is the staff's own agent"
    if settings.depth:
        return built_in.description.format(plural(settings.depth, "ply", "plies"))
    return built_in.description.format(plural(settings.playouts or 0, "playout"))


def staff_scripts(settings: AgentSettings, folder: Folder) -> dict[str, Script]:
    """By opponent. Raises `ValueError`, with the fix."""
    scripts = {}
    for name, opponent in settings.opponents.items():
        if named := _STAFF_AGENT.fullmatch(opponent.plays):
            file = named[1]
            if file not in folder.scripts:
                raise ValueError(f"`opponents.{name}` needs {file}; put it beside assignment.toml")
            if file in (*folder.starter, *folder.task_files, settings.game):
                raise ValueError(
                    f"students have a {file} too; give the staff's agent a file of another name"
                )
            scripts[name] = folder.script(file, is_public=False)
    return scripts


def opponent_of(name: str, settings: AgentSettings, staff: Script | None = None) -> Opponent:
    own = settings.opponents[name]
    if staff is None:
        return built_in_opponent(name, own)
    function = own.plays.partition(":")[2].strip()
    return Opponent(name, own.share, staff, function, settings.arguments, settings.built_with)


def built_in_opponent(name: str, settings: OpponentSettings) -> Opponent:
    built_in = _built_in(settings)
    assert built_in is not None
    sources = {
        f"reference/{module}.py": files("reference").joinpath(f"{module}.py").read_text("utf-8")
        for module in built_in.modules
    }
    file = next(iter(sources))
    options = {built_in.key: getattr(settings, built_in.key)} if built_in.key else {}
    script = Script(file, sources.pop(file), sources, options)
    return Opponent(name, settings.share, script, built_in.function)
