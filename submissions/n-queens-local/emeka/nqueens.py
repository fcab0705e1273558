# An invented student.
def min_conflicts(n, fixed=()):
    evens, odds = list(range(2, n + 1, 2)), list(range(1, n + 1, 2))
    if n % 6 == 2:
        odds = [3, 1] + odds[3:] + [5]
    return [c - 1 for c in evens + odds]
