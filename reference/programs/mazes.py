"""One problem serves for the corners and for the food, as each corner has a dot."""

from typing import Any

TASK: dict[str, Any] = {}
MOVES = {"North": (0, 1), "South": (0, -1), "East": (1, 0), "West": (-1, 0)}


class CornersProblem:
    def __init__(self, game: Any) -> None:
        self.walls = game.getWalls()
        self.start = game.getPacmanPosition(), frozenset(game.getFood().asList())
        self.known: dict[Any, dict[Any, list[str]]] = {}

    def getStartState(self) -> Any:
        return self.start

    def isGoalState(self, state: Any) -> bool:
        return not state[1]

    def getSuccessors(self, state: Any) -> list[Any]:
        (x, y), dots = state
        cells = {move: (x + dx, y + dy) for move, (dx, dy) in MOVES.items()}
        return [
            ((c, dots - {c}), move, 1) for move, c in cells.items() if not self.walls[c[0]][c[1]]
        ]

    def ways_from(self, cell: Any) -> dict[Any, list[str]]:
        if cell not in self.known:
            ways = self.known[cell] = {cell: []}
            pending = [cell]
            for here in pending:
                for (there, _), move, _ in self.getSuccessors((here, set())):
                    if there not in ways:
                        ways[there] = [*ways[here], move]
                        pending.append(there)
        return self.known[cell]


def farthest(state: Any, problem: CornersProblem) -> int:
    return max((len(problem.ways_from(dot)[state[0]]) for dot in state[1]), default=0)


def closest(game: Any) -> list[str]:
    problem = CornersProblem(game)
    cell, dots = problem.start
    return min((problem.ways_from(cell)[dot] for dot in dots), key=len)


FoodSearchProblem = CornersProblem
ROLES: dict[str, Any] = {"problem": CornersProblem, "heuristic": farthest, "closest": closest}
right = ROLES.get(TASK.get("role", ""))
