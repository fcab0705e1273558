# tasks: alphabeta
import numpy as np


def alphabeta(game, state):
    def maximo(e, alfa, beta):
        if game.is_terminal(e):
            return game.utility(e)
        v = -np.inf
        for j in game.actions(e):
            v = max(v, minimo(game.result(e, j), alfa, beta))
            if v > beta:
                return v
            alfa = max(alfa, v)
        return v

    def minimo(e, alfa, beta):
        if game.is_terminal(e):
            return game.utility(e)
        v = np.inf
        for j in game.actions(e):
            v = min(v, maximo(game.result(e, j), alfa, beta))
            if v < alfa:
                return v
            beta = min(beta, v)
        return v

    mejor, jugada = -np.inf, None
    for j in game.actions(state):
        v = maximo(game.result(state, j), mejor, np.inf)
        if v > mejor:
            mejor, jugada = v, j
    return mejor, jugada
