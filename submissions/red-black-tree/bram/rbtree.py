# An invented student.
from collections import namedtuple

T = namedtuple("T", "color left key right")


def balance(t):
    match t:
        case (
            T("black", T("red", T("red", a, x, b), y, c), z, d)
            | T("black", T("red", a, x, T("red", b, y, c)), z, d)
            | T("black", a, x, T("red", T("red", b, y, c), z, d))
            | T("black", a, x, T("red", b, y, T("red", c, z, d)))
        ):
            return T("red", T("black", a, x, b), y, T("black", c, z, d))
    return t


def insert(root, key):
    def ins(t):
        if t is None:
            return T("red", None, key, None)
        if key < t.key:
            return balance(t._replace(left=ins(t.left)))
        return balance(t._replace(right=ins(t.right)))

    return ins(root)._replace(color="black")
