"""Tic-tac-toe. The rules are in handout.md.

A board is three lists of three squares, and board[i][j] is row i, column j.
"""

X = "X"
O = "O"  # noqa: E741
EMPTY = None


def initial_state():
    """Return the board on which a game begins."""
    raise NotImplementedError


def player(board):
    """Return whose turn it is: X or O."""
    raise NotImplementedError


def actions(board):
    """Return the set of moves, each (i, j), that can be made."""
    raise NotImplementedError


def result(board, action):
    """Return a new board with the move made. Raise an exception if it is illegal."""
    raise NotImplementedError


def winner(board):
    """Return X or O for whoever has three in a row, or None."""
    raise NotImplementedError


def terminal(board):
    """Return whether the game is over."""
    raise NotImplementedError


def utility(board):
    """Return what a finished game is worth to X: 1, 0 or -1."""
    raise NotImplementedError


def minimax(board):
    """Return a best move for whoever is to move, or None if the game is over."""
    raise NotImplementedError
