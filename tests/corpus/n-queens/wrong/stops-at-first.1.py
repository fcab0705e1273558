# tasks: count_solutions
def count_solutions(n, fixed=()):
    given, cols, found = dict(fixed), [], []

    def search():
        row = len(cols)
        if row == n:
            found.append(cols[:])
            return True
        for c in [given[row]] if row in given else range(n):
            if all(q != c and abs(q - c) != row - r for r, q in enumerate(cols)):
                cols.append(c)
                if search():
                    return True
                cols.pop()
        return False

    search()
    return len(found)
