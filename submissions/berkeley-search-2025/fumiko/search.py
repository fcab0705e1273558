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
    start, fringe = problem.getStartState(), util.PriorityQueue()
    fringe.push((start, [], 0), 0)
    expanded_at = {}
    while not fringe.isEmpty():
        state, path, cost = fringe.pop()
        if problem.isGoalState(state):
            return path
        if state not in expanded_at or cost < expanded_at[state]:
            expanded_at[state] = cost
            for after, action, step in problem.getSuccessors(state):
                total = cost + step
                fringe.push((after, path + [action], total), total + heuristic(after, problem))


dfs, bfs, ucs, astar = depthFirstSearch, breadthFirstSearch, uniformCostSearch, aStarSearch
