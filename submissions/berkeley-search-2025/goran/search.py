# This student is invented.
import util


class SearchProblem:
    def getStartState(self):
        util.raiseNotDefined()

    def isGoalState(self, state):
        util.raiseNotDefined()

    def getSuccessors(self, state):
        """A list of (next state, action, cost)."""
        util.raiseNotDefined()


def explore(problem, fringe):
    closed = set()
    fringe.push((problem.getStartState(), [], 0))
    while not fringe.isEmpty():
        state, path, cost = fringe.pop()
        if problem.isGoalState(state):
            return path
        if state not in closed:
            closed.add(state)
            for after, action, step in problem.getSuccessors(state):
                fringe.push((after, path + [action], cost + step))
    util.raiseNotDefined()


def depthFirstSearch(problem):
    return explore(problem, util.Stack())


def breadthFirstSearch(problem):
    return explore(problem, util.Queue())


def uniformCostSearch(problem):
    return aStarSearch(problem)


def nullHeuristic(state, problem=None):
    return 0


def aStarSearch(problem, heuristic=nullHeuristic):
    """`heuristic(state, problem)` estimates the cost from that state to a goal."""
    rank = lambda node: node[2] + heuristic(node[0], problem)
    return explore(problem, util.PriorityQueueWithFunction(rank))


dfs, bfs, ucs, astar = depthFirstSearch, breadthFirstSearch, uniformCostSearch, aStarSearch
