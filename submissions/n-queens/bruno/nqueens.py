# This student is invented.
def search(n, given, row, cols, left, right, board, found, limit):
    if row == n:
        found.append(board)
        return
    free = ~(cols | left | right) & ((1 << n) - 1)
    if row in given:
        free &= 1 << given[row]
    while free and len(found) != limit:
        bit = free & -free  # lowest set bit
        free ^= bit
        search(n, given, row + 1, cols | bit, (left | bit) << 1, (right | bit) >> 1,
               board + [bit.bit_length() - 1], found, limit)


def solve(n, fixed=()):
    found = []
    search(n, dict(fixed), 0, 0, 0, 0, [], found, 1)
    return found[0] if found else None


def count_solutions(n, fixed=()):
    found = []
    search(n, dict(fixed), 0, 0, 0, 0, [], found, None)
    return len(found)
