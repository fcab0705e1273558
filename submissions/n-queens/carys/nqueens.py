# This student is invented.
def is_safe(queens, row, col):
    for r, c in queens:
        if c == col:
            return False
        if r - c == row - col:  # same diagonal
            return False
    return True


def place(n, queens, rows):
    if not rows:
        return [queens]
    answers = []
    for col in range(n):
        if is_safe(queens, rows[0], col):
            answers += place(n, queens + [(rows[0], col)], rows[1:])
            if len(answers) > 2000:  # my laptop froze without this
                break
    return answers


def every_board(n, fixed):
    return place(n, list(fixed), [r for r in range(n) if r not in dict(fixed)])


def solve(n, fixed=()):
    answers = every_board(n, fixed)
    if len(answers) == 0:
        return None
    return [c for r, c in sorted(answers[0])]


def count_solutions(n, fixed=()):
    return len(every_board(n, fixed))
