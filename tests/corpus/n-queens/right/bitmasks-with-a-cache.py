from functools import lru_cache


def counter(n, fixed):
    allowed = [(1 << n) - 1] * n
    for r, c in fixed:
        allowed[r] = 1 << c

    def steps(row, cols, ld, rd):
        bits = allowed[row] & ~(cols | ld | rd)
        while bits:
            bit = bits & -bits
            bits -= bit
            yield bit, (row + 1, cols | bit, (ld | bit) << 1, (rd | bit) >> 1)

    @lru_cache(maxsize=None)
    def ways(row, cols, ld, rd):
        return 1 if row == n else sum(ways(*after) for _, after in steps(row, cols, ld, rd))

    return steps, ways


def count_solutions(n, fixed=()):
    return counter(n, fixed)[1](0, 0, 0, 0)


def solve(n, fixed=()):
    steps, ways = counter(n, fixed)
    at, board = (0, 0, 0, 0), []
    if not ways(*at):
        return None
    for _ in range(n):
        bit, at = next(step for step in steps(*at) if ways(*step[1]))
        board.append(bit.bit_length() - 1)
    return board
