"""Othello for the grader, over the engine that students have."""

import othello

from grader.custom import Game


class Othello(Game):
    start = othello.start()

    def to_move(self, state):
        return "MAX" if state[1] == othello.DARK else "MIN"

    def actions(self, state):
        return othello.legal_moves(state)

    def result(self, state, move):
        return othello.play(state, move)

    def is_terminal(self, state):
        return othello.is_over(state)

    def utility(self, state):
        return othello.evaluate(state)

    def evaluate(self, state):
        return othello.evaluate(state)

    def draw(self, state):
        return state[0]
