# This student is invented.
from util import manhattanDistance
from game import Directions
import random, util

from game import Agent
from pacman import GameState


def scoreEvaluationFunction(currentGameState: GameState):
    return currentGameState.getScore()


class MultiAgentSearchAgent(Agent):
    def __init__(self, evalFn="scoreEvaluationFunction", depth="2"):
        self.index = 0
        self.evaluationFunction = util.lookup(evalFn, globals())
        self.depth = int(depth)


def search(agent, state, ply, ghosts, alpha=None, beta=None):
    """One recursion that counts single moves. Without a window it does not prune."""
    agents = state.getNumAgents()
    index = ply % agents
    actions = [a for a in state.getLegalActions(index) if a != Directions.STOP]
    if ply == (agent.depth + 1) * agents or not actions:
        return agent.evaluationFunction(state), None
    values = []
    for action in actions:
        value, _ = search(agent, state.generateSuccessor(index, action), ply + 1, ghosts, alpha, beta)
        values.append(value)
        if alpha is not None:
            if index == 0:
                alpha = max(alpha, value)
            else:
                beta = min(beta, value)
            if alpha > beta:
                break
    if index == 0:
        return max(values), actions[values.index(max(values))]
    return ghosts(values), None


class MinimaxAgent(MultiAgentSearchAgent):
    def getAction(self, gameState):
        return search(self, gameState, 0, min)[1]


class AlphaBetaAgent(MultiAgentSearchAgent):
    def getAction(self, gameState):
        return search(self, gameState, 0, min, float("-inf"), float("inf"))[1]


class ExpectimaxAgent(MultiAgentSearchAgent):
    def getAction(self, gameState):
        util.raiseNotDefined()
