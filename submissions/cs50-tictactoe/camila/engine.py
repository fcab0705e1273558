# This student is invented.
ORDER = [(1, 1), (0, 0), (0, 2), (2, 0), (2, 2), (0, 1), (1, 0), (1, 2), (2, 1)]


def best_move(board, mark, winner):
    def search(mark, alpha, beta):
        free = [(i, j) for i, j in ORDER if board[i][j] is None]
        if winner(board):
            return -1 - len(free), None  # a quicker win is a better one
        if not free:
            return 0, None
        choice = None
        for i, j in free:
            board[i][j] = mark
            score = -search("O" if mark == "X" else "X", -beta, -alpha)[0]
            board[i][j] = None
            if score > alpha:
                alpha, choice = score, (i, j)
            if alpha >= beta:
                break
        return alpha, choice

    return search(mark, -100, 100)[1]
