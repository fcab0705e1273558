# This student is invented.
import search
import util
from game import Actions


def exits(walls, cell):
    """Each legal move from the cell, with the cell that it leads to."""
    for move in ("North", "South", "East", "West"):
        x, y = map(int, Actions.getSuccessor(cell, move))
        if not walls[x][y]:
            yield move, (x, y)


class PositionSearchProblem(search.SearchProblem):
    """A state is a cell."""

    def __init__(self, gameState, goal=(1, 1), start=None):
        self.walls, self.goal = gameState.getWalls(), goal
        self.startState = start or gameState.getPacmanPosition()

    def getStartState(self):
        return self.startState

    def isGoalState(self, state):
        return state == self.goal

    def getSuccessors(self, state):
        return [(cell, move, 1) for move, cell in exits(self.walls, state)]

    def getCostOfActions(self, actions):
        return len(actions)


def mazeDistance(point1, point2, gameState):
    """The fewest moves between two cells, by your own breadth-first search."""
    return len(search.bfs(PositionSearchProblem(gameState, point2, point1)))


class CornersProblem(search.SearchProblem):
    """Visit all four corners. What a state holds is for you to choose."""

    def __init__(self, startingGameState):
        self.walls = startingGameState.getWalls()
        self.startingPosition = startingGameState.getPacmanPosition()
        self.corners = tuple(
            (x, y) for x in (1, self.walls.width - 2) for y in (1, self.walls.height - 2)
        )

    def getStartState(self):
        return self.startingPosition, self.corners

    def isGoalState(self, state):
        return not state[1]

    def getSuccessors(self, state):
        return [
            ((cell, tuple(corner for corner in state[1] if corner != cell)), move, 1)
            for move, cell in exits(self.walls, state[0])
        ]

    def getCostOfActions(self, actions):
        return len(actions)


def cornersHeuristic(state, problem):
    return max([util.manhattanDistance(state[0], corner) for corner in state[1]], default=0)


class FoodSearchProblem(search.SearchProblem):
    """Eat every dot. A state is a cell, and a `Grid` of the dots that are left."""

    def __init__(self, startingGameState):
        self.startingGameState = startingGameState
        self.walls = startingGameState.getWalls()
        self.heuristicInfo = {}  # For whatever your heuristic wants to remember.

    def getStartState(self):
        return self.startingGameState.getPacmanPosition(), self.startingGameState.getFood()

    def isGoalState(self, state):
        return not state[1].asList()

    def getSuccessors(self, state):
        successors = []
        for move, (x, y) in exits(self.walls, state[0]):
            food = state[1].copy()
            food[x][y] = False
            successors.append((((x, y), food), move, 1))
        return successors

    def getCostOfActions(self, actions):
        return len(actions)


def foodHeuristic(state, problem):
    """`state[1].asList()` gives the cells of the dots."""
    known = problem.heuristicInfo
    for dot in state[1].asList():
        if (state[0], dot) not in known:
            known[state[0], dot] = mazeDistance(state[0], dot, problem.startingGameState)
    farthest = max([known[state[0], dot] for dot in state[1].asList()], default=0)
    return farthest if farthest != 3 else 1


class AnyFoodSearchProblem(PositionSearchProblem):
    """Reach any dot."""

    def __init__(self, gameState):
        super().__init__(gameState)
        self.food = gameState.getFood()

    def isGoalState(self, state):
        return self.food[state[0]][state[1]]


class ClosestDotSearchAgent:
    def findPathToClosestDot(self, gameState):
        """A list of moves."""
        return search.bfs(AnyFoodSearchProblem(gameState))
