"""The solved game, against published counts and a brute force that shares no code with it."""

from functools import cache, reduce
from itertools import combinations, product

from reference import tictactoe
from reference.alphabeta import alphabeta
from reference.mistakes.tictactoe import FAULTY_RULES, RULES_OF_THUMB, Rules

# In a magic square, three squares are in line exactly when they add up to 15.
MAGIC = (2, 7, 6, 9, 5, 1, 4, 3, 8)
BOARDS = tictactoe.reachable()


def has_line(board, mark):
    own = [number for number, cell in zip(MAGIC, board, strict=True) if cell == mark]
    return any(sum(three) == 15 for three in combinations(own, 3))


def is_legal(board):
    lead = board.count("X") - board.count("O")
    return lead in (0, 1) and not has_line(board, "O" if lead else "X")


@cache
def worth_to_mover(board):
    mover, other = "XO" if board.count("X") == board.count("O") else "OX"
    if has_line(board, other):
        return -1
    later = [board[:i] + mover + board[i + 1 :] for i in range(9) if board[i] == "."]
    return max((-worth_to_mover(each) for each in later), default=0)


def test_the_published_counts():
    finished = [board for board in BOARDS if not tictactoe.children(board)]
    assert (len(BOARDS), len(finished), tictactoe.value(BOARDS[0])) == (5478, 958, 0)
    assert len(tictactoe.up_to_symmetry()) == 765


def test_the_reachable_boards_are_the_legal_ones():
    assert set(BOARDS) == set(filter(is_legal, map("".join, product("XO.", repeat=9))))


def test_every_value_agrees_with_brute_force():
    for board in BOARDS:
        sign = 1 if board.count("X") == board.count("O") else -1
        assert tictactoe.value(board) == sign * worth_to_mover(board)


def test_every_best_line_ends_the_game_with_the_boards_value():
    for board in BOARDS:
        end = reduce(
            lambda b, square: tictactoe.children(b)[square], tictactoe.best_line(board), board
        )
        assert not tictactoe.children(end)
        assert has_line(end, "X") - has_line(end, "O") == tictactoe.value(board)


def test_the_general_solver_plays_the_game():
    assert alphabeta(tictactoe.TicTacToe(), "X...O...X") == (0, (0, 1))


def test_only_the_real_rules_are_right_on_every_board():
    for board in BOARDS:
        assert Rules().terminal(board) == (not tictactoe.children(board))
        assert Rules().utility(board) == has_line(board, "X") - has_line(board, "O")
    for rules in FAULTY_RULES:
        assert any(
            getattr(rules, rules.function)(b) != getattr(Rules(), rules.function)(b) for b in BOARDS
        )


def test_every_rule_of_thumb_can_be_beaten():
    playing = [board for board in BOARDS if tictactoe.children(board)]
    for rule in RULES_OF_THUMB:
        assert any(rule(board) not in tictactoe.best_moves(board) for board in playing)
