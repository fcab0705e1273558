"""The rules of a search on a course's game: as the handout states them, and the settings that
cannot go together."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Mapping

from grader.contract.kind import Folder
from grader.core.decoding import decode
from grader.core.program import module_name
from grader.core.text import listing, number
from grader.domains.positions.authoring.values import Scale
from grader.domains.positions.convention import PositionConvention
from grader.domains.positions.judge import ORDERING
from grader.domains.positions.settings import PositionSettings
from grader.domains.positions.world import LAST_READS
from grader.domains.trees.authoring import rules as trees
from grader.domains.trees.settings import PruningPolicy

_LIKELY_DEPTHS = range(2, 50)
_NAMES_FOR_A_STATE = ("state", "board", "position", "node")


def _evaluation(convention: PositionConvention) -> str:
    """Its name in the handout."""
    settings = convention.settings
    if settings.evaluations:
        return listing([f"`{name}`" for name in settings.evaluations], "or")
    if convention.task.adapter:
        return "the evaluation that you are given"
    return "`eval_fn`" if "eval_fn" in settings.arguments else "`game.evaluate`"


def background(convention: PositionConvention, scale: Scale) -> Iterator[str]:
    settings, name = convention.settings, _evaluation(convention)
    sides = "either side" if settings.min_root else "MAX"
    yield f"You are given real positions of the game, with {sides} to move."
    if settings.values_for == "mover":
        yield "A value is from the side of whoever is to move in the position that it belongs to."
    if convention.to_the_end:
        yield "Search to the end of the game. A finished game is worth its utility."
        return
    numbers = "whole numbers" if settings.whole_numbers else "numbers, not always whole,"
    yield (
        f"The rules are the real ones, but the grader puts its own values in place of {name}, and "
        "sees which positions you ask about. Take every estimate from it, and keep none of your "
        f"own. They are {numbers} between {number(scale.least)} and {number(scale.most)}, and "
        "follow no pattern, not even the board's symmetry. A finished game keeps its real utility."
    )
    yield (
        "Depth counts single moves, and a pass that is a move counts too. At depth 1 you evaluate "
        "the root's children. A position at the limit is worth its estimate, and a game that ends "
        "sooner its utility."
    )
    yield (
        "A position has one estimate, however it is reached. You may keep a cache, even between "
        "calls, but use a result only for the depth that it was found at."
    )


def for_the_handout(convention: PositionConvention) -> Iterator[str]:
    if convention.deepens:
        yield from _about_deepening(convention)
        return
    points = convention.task.points
    if convention.to_the_end:
        yield from _about_endings(convention)
        return
    for rule in trees.about_the_answer(convention):
        is_about_shape = rule.startswith("Return ") and convention.task.adapter
        if not is_about_shape and not (rule.startswith("Pruning is") and "ordering" in points):
            yield rule
    if "ordering" in points:
        yield (
            "**Ordering.** On larger trees, whose estimates foretell what lies below them, the "
            "grader counts the positions whose leaves you read. Trying each player's best "
            f"estimate first saves many of them, and you need {ORDERING.full:.0%} of that saving. "
            "Less earns up to half. A fail-hard search saves nothing unless it cuts when α equals "
            "β."
        )
    if "cache" in points:
        yield (
            "**Cache.** On larger trees, in which different orders of moves reach one position, "
            "your search must be seen to use an earlier result in place of a read. It must still "
            "be right."
        )


def _about_endings(convention: PositionConvention) -> Iterator[str]:
    settings, points = convention.settings, convention.task.points
    if not (convention.returns_pair or convention.task.adapter):
        yield f"Return {convention.shape}."
    if "value" in points:
        yield "**Value.** It is what the position is worth under best play."
    if "move" in points:
        yield (
            "**Move.** It must keep that value, and a slow win is as good as a quick one. "
            f"{trees.TIE_BREAK[settings.tie_break]}"
        )
    if "pruning" not in points:
        return
    root = ""
    if settings.pruning.root_window == "shared":
        root = ", and one move below the root, using what the root's earlier moves secured"
    yield (
        "**Pruning.** You *visit* a position by giving it to `game.result` or `game.utility`, and "
        "*cut* there by leaving one of its children unvisited. You must cut at MAX's turn and at "
        f"MIN's turn{root}. Each kind of cut has a family of positions, and needs the right value "
        "on all and a cut on one."
    )
    yield (
        f"{trees.TIES[settings.pruning.ties]} You may try moves in any order and keep a cache, "
        "though a cache alone cuts nothing. Fail-soft and fail-hard are both right."
    )
    yield (
        "Minimax too can stop at a win. So if your search always does, and the game can also end "
        "in other ways than a win or a loss, only its other cuts count. It must then cut when α "
        "equals β."
    )


def _about_deepening(convention: PositionConvention) -> Iterator[str]:
    if not convention.task.adapter:
        seconds = number(convention.settings.move_seconds)
        yield (
            f"Return {convention.shape}. `time_left()` gives the seconds left, and starts at "
            f"{seconds}."
        )
    yield (
        "**Deepening.** Search to depth 1, 2 and so on, for as long as over half of the time is "
        "left, and return before `time_left()` reaches 0. Your move must be best at the deepest "
        "depth that you finished, or shown by the unfinished depth to be better than that one."
    )
    yield (
        "This clock counts evaluations, and not real time, so ask `time_left()` and no other "
        f"clock. Its last hundredth lasts for {LAST_READS} evaluations. Keep at least that much in "
        "hand, and look at least that often."
    )


def problems(convention: PositionConvention) -> Iterator[str]:
    settings, points = convention.settings, set(convention.task.points)
    if settings.interface != "game":
        yield "`interface` does not go with `game`; remove it, and use `arguments` or an `adapter`"
    if not 0 < settings.move_seconds < float("inf"):
        yield "`move_seconds` must be above 0"
    if convention.deepens:
        if points != {"deepening"}:
            yield "`deepening` needs a task of its own; give the other points to another task"
        if settings.depth_limited or settings.finished_root or "move" not in settings.returns:
            yield 'a search that deepens takes no depth and no finished game, and gives a "move"'
    elif settings.move_seconds != PositionSettings.move_seconds:
        yield "`move_seconds` is for a task with points for `deepening`; remove it"
    is_free = settings.tie_break == "any" and settings.pruning == PruningPolicy(
        root_window=settings.pruning.root_window
    )
    if not is_free and (points & {"ordering", "cache", "deepening"}):
        yield "`ordering`, `cache` and `deepening` leave ties and order free; remove those keys"
    if convention.to_the_end:
        allows_any_order = settings.pruning.order == "any" and settings.pruning.ties != "keep"
        if any(type(each) is int and each in _LIKELY_DEPTHS for each in settings.arguments):
            yield 'a fixed depth cannot be judged; write "depth" in `arguments`'
        if extra := sorted(points - {"value", "move", "pruning"}):
            yield f"`{extra[0]}` needs a depth limit; set `depth_limited = true`"
        if settings.evaluations or "eval_fn" in settings.arguments:
            yield "a search to the end of the game needs no evaluation; remove it, or add a depth"
        if "pruning" in points and ("game" not in settings.arguments or not allows_any_order):
            yield (
                'with no depth limit, `pruning` needs "game" in `arguments`, through which it sees '
                "the moves. It cannot ask for an order, or for ties to be kept"
            )
    elif not (settings.evaluations or {"game", "eval_fn"} & set(settings.arguments)):
        yield (
            'the search has no way to the hidden evaluation; add "game" or "eval_fn" to '
            "`arguments`, or name the function to replace as `evaluation`"
        )
    yield from trees.problems(convention)


def evaluations(
    settings: PositionSettings, file: str, folder: Folder, translates: bool
) -> list[str]:
    """Each function to replace, as "module:name". `translates` is whether the game has
    `as_evaluation`. Raises `ValueError`, with the fix."""
    sources = {**folder.solution, **folder.starter}
    definitions = {
        f"{module_name(path).removesuffix('.__init__')}:{name}": node
        for path in sources
        if path.endswith(".py")
        for name, node in _functions_in(decode(sources[path])).items()
    }
    found = []
    for name in settings.evaluations:
        own = f"{module_name(file)}:{name}"
        places = (
            [own]
            if own in definitions
            else [
                each
                for each in definitions
                if name in (each.partition(":")[2], each.replace(":", "."))
            ]
        )
        if not places and file not in sources and name.replace(".", "").isidentifier():
            found.append(own)  # With no starter, students write it.
            continue
        if len(places) != 1:
            advice = (
                f"write {listing([p.replace(':', '.') for p in places], 'or')}"
                if places
                else "check its spelling"
            )
            raise ValueError(
                f"`evaluation` names `{name}`, which the starter defines {len(places)} times; "
                f"{advice}"
            )
        parameters = [each.arg for each in definitions[places[0]].args.args]
        takes_a_state = len(parameters) == 1 or (
            len(parameters) == 2 and parameters[1] in _NAMES_FOR_A_STATE
        )
        if not (translates or takes_a_state):
            raise ValueError(
                f"`{name}` takes {listing(parameters) or 'nothing'}, and not just a state; give "
                f"the game in {settings.game} a method `as_evaluation` with those parameters"
            )
        found += places
    return found


def _functions_in(source: str) -> Mapping[str, ast.FunctionDef]:
    try:
        statements = ast.parse(source).body
    except SyntaxError:
        return {}
    functions = {node.name: node for node in statements if isinstance(node, ast.FunctionDef)}
    for owner in (node for node in statements if isinstance(node, ast.ClassDef)):
        methods = (node for node in owner.body if isinstance(node, ast.FunctionDef))
        functions |= {f"{owner.name}.{method.name}": method for method in methods}
    return functions
