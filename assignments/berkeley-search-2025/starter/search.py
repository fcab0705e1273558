"""Four searches. Each returns a list of actions that leads from the start to a goal."""

import util


class SearchProblem:
    def getStartState(self):
        util.raiseNotDefined()

    def isGoalState(self, state):
        util.raiseNotDefined()

    def getSuccessors(self, state):
        """A list of (next state, action, cost)."""
        util.raiseNotDefined()


def depthFirstSearch(problem):
    util.raiseNotDefined()


def breadthFirstSearch(problem):
    util.raiseNotDefined()


def uniformCostSearch(problem):
    util.raiseNotDefined()


def nullHeuristic(state, problem=None):
    return 0


def aStarSearch(problem, heuristic=nullHeuristic):
    """`heuristic(state, problem)` estimates the cost from that state to a goal."""
    util.raiseNotDefined()


dfs, bfs, ucs, astar = depthFirstSearch, breadthFirstSearch, uniformCostSearch, aStarSearch
