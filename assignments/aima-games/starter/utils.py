"""Helpers that `games.py` may import. You need not hand this file in."""

infinity = inf = float("inf")
argmax, argmin = max, min


def vector_add(a, b):
    return tuple(x + y for x, y in zip(a, b, strict=True))
