# This student is invented.
import math

X = "X"
O = "O"
EMPTY = None


def initial_state():
    return [[EMPTY, EMPTY, EMPTY], [EMPTY, EMPTY, EMPTY], [EMPTY, EMPTY, EMPTY]]


def player(board):
    crosses = sum(row.count(X) for row in board)
    noughts = sum(row.count(O) for row in board)
    return X if crosses == noughts else O


def actions(board):
    return [(i, j) for i in range(3) for j in range(3) if board[i][j] == EMPTY]


def result(board, action):
    i, j = action
    if board[i][j] != EMPTY:
        raise ValueError("illegal move")
    after = [row[:] for row in board]
    after[i][j] = player(board)
    return after


def winner(board):
    for k in range(3):
        if board[k][0] == board[k][1] == board[k][2] != EMPTY:
            return board[k][0]
        if board[0][k] == board[1][k] == board[2][k] != EMPTY:
            return board[0][k]
    if board[0][0] == board[1][1] == board[2][2] != EMPTY:
        return board[1][1]
    if board[0][2] == board[1][1] == board[2][0] != EMPTY:
        return board[1][1]
    return None


def terminal(board):
    return winner(board) is not None or all(EMPTY not in row for row in board)


def utility(board):
    return {X: 1, O: -1, None: 0}[winner(board)]


def search(board, alpha, beta):
    if terminal(board):
        return utility(board), None
    crosses = player(board) == X
    best, choice = (-math.inf if crosses else math.inf), None
    for action in actions(board):
        value, _ = search(result(board, action), alpha, beta)
        if (value > best) if crosses else (value < best):
            best, choice = value, action
        if crosses:
            alpha = max(alpha, best)
        else:
            beta = min(beta, best)
        if alpha >= beta:
            break
    return best, choice


def minimax(board):
    return search(board, -math.inf, math.inf)[1]
