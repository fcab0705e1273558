"""Alpha-beta on a course's game, with whatever its task adds: sorting, a cache, or deepening."""

from itertools import count
from math import inf
from typing import Any

TASK: dict[str, Any] = {}


class Timeout(Exception):
    pass


def search(game: Any, root: Any, limit: Any, time_left: Any) -> tuple[float, Any]:
    table: dict[str, tuple[float, Any]] = {}

    def best(state: Any, ply: int, alpha: float, beta: float) -> tuple[float, Any]:
        if time_left() < TASK["margin"]:
            raise Timeout
        if game.is_terminal(state) or limit(state, ply):
            return game.evaluate(state), None
        key = f"{TASK['caches'] and game.key(state)} {game.to_move(state)} {ply} {alpha} {beta}"
        if TASK["caches"] and key in table:
            return table[key]
        sign = 1 if game.to_move(state) == "MAX" else -1
        moves = list(game.actions(state))
        if TASK["sorts"]:
            moves.sort(key=lambda move: -sign * game.evaluate(game.result(state, move)))
        moves = moves[::-1] if TASK["backwards"] else moves
        value, choice = -sign * inf, moves[0]
        for move in moves:
            found = best(game.result(state, move), ply + 1, alpha, beta)[0]
            if sign * found > sign * value or (found == value and TASK["takes_ties"]):
                value, choice = found, move
            alpha, beta = (max(alpha, value), beta) if sign > 0 else (alpha, min(beta, value))
            if alpha > beta or (alpha == beta and TASK["prunes_ties"]):
                break
        table[key] = value, choice
        return value, choice

    return best(root, 0, -inf, inf)


def right(*arguments: Any) -> Any:
    given = dict(zip(TASK["arguments"], arguments, strict=True))
    game, state = given["game"], given["state"]
    if "time_left" in given:
        try:
            for depth in count(1):
                value, move = search(
                    game, state, lambda _, ply, d=depth: ply == d, given["time_left"]
                )
        except Timeout:
            pass
    else:
        limit = given.get("cutoff_test", lambda _, ply: ply == given.get("depth"))
        value, move = search(game, state, limit, lambda: inf)
    if TASK["for_mover"] and game.to_move(state) == "MIN":
        value = -value
    parts = tuple({"value": value, "move": move}[part] for part in TASK["returns"])
    return parts if len(parts) > 1 else parts[0]
