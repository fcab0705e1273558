"""Multi-agent search. The rules are in handout.md."""

import util
from game import Agent


def scoreEvaluationFunction(state):
    return state.getScore()


class MultiAgentSearchAgent(Agent):
    """What the three agents share. Agent 0 is always the one that searches."""

    def __init__(self, evalFn="scoreEvaluationFunction", depth="2"):
        super().__init__(index=0)
        self.depth = int(depth)
        self.evaluationFunction = util.lookup(evalFn, globals())


class MinimaxAgent(MultiAgentSearchAgent):
    def getAction(self, gameState):
        """Return a best move against ghosts that play their best, `self.depth` rounds ahead."""
        util.raiseNotDefined()


class AlphaBetaAgent(MultiAgentSearchAgent):
    def getAction(self, gameState):
        """Return the same, without scoring states that cannot matter."""
        util.raiseNotDefined()


class ExpectimaxAgent(MultiAgentSearchAgent):
    def getAction(self, gameState):
        """Return a best move against ghosts that move at random."""
        util.raiseNotDefined()
