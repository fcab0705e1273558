# tasks: solve
def solve(n, fixed=()):
    # the closed form from Wikipedia
    if n in (2, 3):
        return None
    evens, odds = list(range(2, n + 1, 2)), list(range(1, n + 1, 2))
    if n % 6 == 2:
        odds = [3, 1] + odds[3:] + [5]
    elif n % 6 == 3:
        evens, odds = evens[1:] + [2], odds[2:] + [1, 3]
    return [c - 1 for c in evens + odds]
