"""A game made from a nested list, for trying out your agents. You need not hand this file in.

    state = TreeState([[3, 12, 8], [2, 4, 6], [14, 5, 2]], agents=2)
    print(MinimaxAgent(depth=1).getAction(state), state.read)

A list is a choice, and the agents choose in turn from agent 0. A number is a finished game and
its score: won from 0 up, and lost below. A choice with a score is {"estimate": 5, "children": []}.
States are named A, B, C, ... level by level, and the move "A-B" leads from A to B.
"""

NOT_YOUR_TURN = "(a move of an agent whose turn it is not)"


def name_of(number):
    return (name_of(number // 26 - 1) if number >= 26 else "") + chr(ord("A") + number % 26)


class TreeState:
    """`read` names the states whose score was asked for, in order."""

    def __init__(self, tree, agents=2):
        read, waiting = [], [(None, tree)]
        for number, (parent, written) in enumerate(waiting):
            if isinstance(written, list):
                written = {"children": written}
            elif not isinstance(written, dict):
                written = {"children": [], "estimate": written}
            state = self if parent is None else object.__new__(TreeState)
            state.name, state.read, state._agents = name_of(number), read, agents
            state._turn = 0 if parent is None else (parent._turn + 1) % agents
            state._score, state._moves = written.get("estimate", 0), {}
            if parent is not None:
                parent._moves[f"{parent.name}-{state.name}"] = state
            waiting += [(state, child) for child in written["children"]]

    def __repr__(self):
        return f"<state {self.name}>"

    def __lt__(self, other):
        return self.name < other.name

    def deepCopy(self, memo=None):
        return self

    __copy__ = __deepcopy__ = deepCopy

    def getNumAgents(self):
        return self._agents

    def getLegalActions(self, agentIndex=0):
        if self._moves and agentIndex != self._turn:
            return [NOT_YOUR_TURN]
        return list(self._moves)

    def generateSuccessor(self, agentIndex, action):
        if agentIndex != self._turn:
            raise ValueError(f"agent {agentIndex} was moved on agent {self._turn}'s turn")
        if action not in list(self._moves):
            raise ValueError(f"{action!r} is not a move of agent {agentIndex} in {self}")
        return self._moves[action]

    getNextState = generateChild = generateSuccessor

    def getLegalPacmanActions(self):
        return self.getLegalActions(0)

    def generatePacmanSuccessor(self, action):
        return self.generateSuccessor(0, action)

    def isWin(self):
        return not self._moves and self._score >= 0

    def isLose(self):
        return not self._moves and self._score < 0

    def getScore(self):
        if self.name not in self.read:
            self.read.append(self.name)
        return float(self._score)
