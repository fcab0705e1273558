"""Alpha-beta with chance, on whatever a tree task's interface hands over."""

from collections.abc import Callable
from math import inf
from typing import Any, NamedTuple

TASK: dict[str, Any] = {}


class View(NamedTuple):
    """Any tree, as functions of a node. `mover` also takes the node's ply, and `odds` a move."""

    root: Any
    children: Callable[[Any], dict[Any, Any]]
    value: Callable[[Any], float]
    mover: Callable[[Any, int], str]
    odds: Callable[[Any, Any], float] = lambda node, move: 1


def of_game(game: Any, root: Any) -> View:
    return View(
        root,
        lambda state: {move: game.result(state, move) for move in game.actions(state)},
        game.evaluate if hasattr(game, "evaluate") else game.utility,
        lambda state, ply: game.to_move(state),
        lambda state, move: game.probability(state, move),
    )


def of_nodes(root: Any) -> View:
    def get(node: Any, key: str) -> Any:
        name = TASK["names"][key]
        return getattr(node, name[:-2])() if name.endswith("()") else getattr(node, name)

    return View(
        root,
        lambda node: dict(enumerate(get(node, "children"))),
        lambda node: get(node, "value"),
        lambda node, ply: "MAX" if get(node, "is_max") else "MIN",
    )


def of_sequence(given: dict[Any, Any]) -> View:
    def mover(node: Any, ply: int) -> str:
        return "MAX" if (ply % 2 == 0) == given.get("maximizing", True) else "MIN"

    def parts(leaves: Any) -> dict[Any, Any]:
        size = len(leaves) // TASK["branching"]
        return {at: leaves[at * size :][:size] for at in range(TASK["branching"] if size else 0)}

    def items(node: Any) -> dict[Any, Any]:
        return dict(enumerate(node if isinstance(node, list) else ()))

    if "leaves" in given:
        return View(given["leaves"], parts, lambda leaves: leaves[0], mover)
    return View(given["tree"], items, lambda leaf: leaf, mover)


def search(view: View, limit: Callable[[Any, int], bool]) -> dict[str, Any]:
    pruned = 0

    def below(node: Any, ply: int) -> dict[Any, Any]:
        return {} if limit(node, ply) else view.children(node)

    def size(node: Any, ply: int) -> int:
        children = below(node, ply).values() if TASK["counts"] != "branches" else ()
        own = 0 if TASK["counts"] == "leaves" and children else 1
        return own + sum(size(child, ply + 1) for child in children)

    def best(node: Any, ply: int, alpha: float, beta: float) -> tuple[float, Any]:
        nonlocal pruned
        if not (options := list(below(node, ply).items())):
            return view.value(node), None
        if (mover := view.mover(node, ply)) == "CHANCE":
            values = {move: best(child, ply + 1, -inf, inf)[0] for move, child in options}
            return sum(view.odds(node, move) * value for move, value in values.items()), None
        sign = 1 if mover == "MAX" else -1
        value, choice = -sign * inf, None
        options = options[::-1] if TASK["backwards"] else options
        for tried, (move, child) in enumerate(options, 1):
            found = best(child, ply + 1, alpha, beta)[0]
            if sign * found > sign * value or (found == value and TASK["takes_ties"]):
                value, choice = found, move
            alpha, beta = (max(alpha, value), beta) if sign > 0 else (alpha, min(beta, value))
            if alpha > beta or (alpha == beta and TASK["prunes_ties"]):
                if "pruned" in TASK.get("returns", ()):
                    pruned += sum(size(skipped, ply + 1) for _, skipped in options[tried:])
                break
        return value, choice

    value, move = best(view.root, 0, -inf, inf)
    return {"value": value, "move": move, "pruned": pruned}


def over_deals(game: Any, deals: Any) -> dict[str, Any]:
    def worth(move: Any) -> float:
        views = ((odds, of_game(game, game.result(state, move))) for odds, state in deals)
        return float(sum(odds * search(view, lambda *_: False)["value"] for odds, view in views))

    move = max(game.actions(deals[0][1]), key=worth)
    return {"value": worth(move), "move": move}


def function(*arguments: Any) -> Any:
    given = dict(zip(TASK["arguments"], arguments, strict=True))
    limit = given.get("cutoff_test", lambda node, ply: ply == given.get("depth"))
    if "deals" in given:
        found = over_deals(given["game"], given["deals"])
    elif "game" in given:
        found = search(of_game(given["game"], given["state"]), limit)
    else:
        found = search(of_nodes(given["node"]) if "node" in given else of_sequence(given), limit)
    parts = tuple(found[part] for part in TASK["returns"])
    return parts if len(parts) > 1 else parts[0]


class Agent:
    """A node is a state with the agent that is to move."""

    evaluationFunction: Callable[[Any], float]

    def __init__(self, depth: int) -> None:
        self.depth = depth

    def getAction(self, state: Any) -> Any:
        agents = state.getNumAgents()

        def children(node: Any) -> dict[Any, Any]:
            here, agent = node
            moves = here.getLegalActions(agent)
            return {m: (here.generateSuccessor(agent, m), (agent + 1) % agents) for m in moves}

        view = View(
            (state, 0),
            children,
            lambda node: self.evaluationFunction(node[0]),
            lambda node, ply: "MAX" if node[1] == 0 else "CHANCE" if TASK["chance"] else "MIN",
            lambda node, move: 1 / len(node[0].getLegalActions(node[1])),
        )
        return search(view, lambda node, ply: ply == self.depth * agents)["move"]


right = function if TASK.get("arguments") else Agent
