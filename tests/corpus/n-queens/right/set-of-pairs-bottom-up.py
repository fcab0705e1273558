def full_boards(n, fixed):
    stack = [frozenset(fixed)]
    while stack:
        queens = stack.pop()
        if len(queens) == n:
            yield set(queens)
            continue
        row = max(set(range(n)) - {r for r, c in queens})
        for col in range(n):
            if not any(c == col or r + c == row + col or r - c == row - col for r, c in queens):
                stack.append(queens | {(row, col)})


def solve(n, fixed=()):
    return next(full_boards(n, fixed), None)


def count_solutions(n, fixed=()):
    return len(list(full_boards(n, fixed)))
