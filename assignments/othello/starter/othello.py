"""The rules of Othello. The grader plays by its own copy, so you need not hand this in.

A board is a tuple of strings, top row first: board[row][column] is DARK, LIGHT or EMPTY. A state is
a pair, (board, player), and a move is (row, column). A player who cannot place a disc must PASS.
"""

DARK, LIGHT, EMPTY = "X", "O", "."
PASS = None
SIZE = 6

_DIRECTIONS = [(down, right) for down in (-1, 0, 1) for right in (-1, 0, 1) if down or right]


def start():
    rows = [[EMPTY] * SIZE for _ in range(SIZE)]
    low, high = SIZE // 2 - 1, SIZE // 2
    rows[low][low] = rows[high][high] = LIGHT
    rows[low][high] = rows[high][low] = DARK
    return tuple(map("".join, rows)), DARK


def opponent(player):
    return LIGHT if player == DARK else DARK


def captures(board, player, row, column):
    """The discs that the player would turn over by placing one on this empty square."""
    other, captured = opponent(player), []
    for down, right in _DIRECTIONS:
        line, r, c = [], row + down, column + right
        while 0 <= r < SIZE and 0 <= c < SIZE and board[r][c] == other:
            line.append((r, c))
            r, c = r + down, c + right
        if line and 0 <= r < SIZE and 0 <= c < SIZE and board[r][c] == player:
            captured += line
    return captured


def _placements(board, player):
    for row, cells in enumerate(board):
        for column, cell in enumerate(cells):
            if cell == EMPTY and captures(board, player, row, column):
                yield row, column


def is_over(state):
    """Whether neither player can place a disc."""
    board, player = state
    return not any(_placements(board, player)) and not any(_placements(board, opponent(player)))


def legal_moves(state):
    """[PASS] if the player cannot place a disc, and [] if the game is over."""
    return list(_placements(*state)) or ([] if is_over(state) else [PASS])


def play(state, move):
    """The next state."""
    board, player = state
    if move is PASS:
        return board, opponent(player)
    row, column = move
    captured = captures(board, player, row, column) if board[row][column] == EMPTY else []
    if not captured:
        raise ValueError(f"{move} is not a legal move for {player}")
    rows = [list(cells) for cells in board]
    for r, c in [*captured, move]:
        rows[r][c] = player
    return tuple(map("".join, rows)), opponent(player)


def evaluate(state):
    """Dark's lead in discs. In a finished game that is its payoff, and otherwise an estimate."""
    cells = "".join(state[0])
    return cells.count(DARK) - cells.count(LIGHT)
