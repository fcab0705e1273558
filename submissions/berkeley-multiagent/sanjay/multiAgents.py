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


class ReflexAgent(Agent):
    def getAction(self, gameState):
        def closeness(action):
            after = gameState.generatePacmanSuccessor(action)
            food = after.getFood().asList()
            return -min(manhattanDistance(after.getPacmanPosition(), f) for f in food)

        return max(gameState.getLegalActions(), key=closeness)


class MinimaxAgent(MultiAgentSearchAgent):
    def getAction(self, gameState: GameState):
        return self.maxValue(gameState, 0)[1]

    def maxValue(self, state, depth):
        if depth == self.depth or state.isWin() or state.isLose():
            return self.evaluationFunction(state), None
        best, bestAction = -9999, Directions.STOP
        for action in state.getLegalActions(0):
            value = self.minValue(state.generateSuccessor(0, action), depth, 1)
            if value > best:
                best, bestAction = value, action
        return best, bestAction

    def minValue(self, state, depth, ghost):
        if state.isWin() or state.isLose():
            return self.evaluationFunction(state)
        best = 9999
        for action in state.getLegalActions(ghost):
            successor = state.generateSuccessor(ghost, action)
            if ghost == state.getNumAgents() - 1:
                best = min(best, self.maxValue(successor, depth + 1)[0])
            else:
                best = min(best, self.minValue(successor, depth, ghost + 1))
        return best


class AlphaBetaAgent(MultiAgentSearchAgent):
    def getAction(self, gameState: GameState):
        return self.maxValue(gameState, 0, -9999, 9999)[1]

    def maxValue(self, state, depth, alpha, beta):
        if depth == self.depth or state.isWin() or state.isLose():
            return self.evaluationFunction(state), None
        best, bestAction = -9999, Directions.STOP
        for action in state.getLegalActions(0):
            value = self.minValue(state.generateSuccessor(0, action), depth, 1, alpha, beta)
            if value > best:
                best, bestAction = value, action
            if best > beta:
                return best, bestAction
            alpha = max(alpha, best)
        return best, bestAction

    def minValue(self, state, depth, ghost, alpha, beta):
        if state.isWin() or state.isLose():
            return self.evaluationFunction(state)
        best = 9999
        for action in state.getLegalActions(ghost):
            successor = state.generateSuccessor(ghost, action)
            if ghost == state.getNumAgents() - 1:
                best = min(best, self.maxValue(successor, depth + 1, alpha, beta)[0])
            else:
                best = min(best, self.minValue(successor, depth, ghost + 1, alpha, beta))
            if best < alpha:
                return best
            beta = min(beta, best)
        return best


class ExpectimaxAgent(MinimaxAgent):
    def minValue(self, state, depth, ghost):
        if state.isWin() or state.isLose():
            return self.evaluationFunction(state)
        actions, total = state.getLegalActions(ghost), 0
        for action in actions:
            successor = state.generateSuccessor(ghost, action)
            if ghost == state.getNumAgents() - 1:
                total += (1.0 / len(actions)) * self.maxValue(successor, depth + 1)[0]
            else:
                total += (1.0 / len(actions)) * self.minValue(successor, depth, ghost + 1)
        return total


def betterEvaluationFunction(currentGameState: GameState):
    util.raiseNotDefined()


better = betterEvaluationFunction
