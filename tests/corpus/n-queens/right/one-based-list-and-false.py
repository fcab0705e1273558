def place(x, k, i):
    for j in range(1, k):
        if x[j] == i or abs(x[j] - i) == abs(j - k):
            return False
    return True


def nqueens(x, k, n, given, out):
    for i in range(1, n + 1):
        if given.get(k, i) == i and place(x, k, i):
            x[k] = i
            if k == n:
                out.append(x[1:])
            else:
                nqueens(x, k + 1, n, given, out)
    return out


def everything(n, fixed):
    return nqueens([0] * (n + 1), 1, n, {r + 1: c + 1 for r, c in fixed}, [])


def solve(n, fixed=()):
    out = everything(n, fixed)
    return out[-1] if out else False


def count_solutions(n, fixed=()):
    return len(everything(n, fixed))
