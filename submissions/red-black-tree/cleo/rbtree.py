# An invented student.
from rbtools import *


def red(n):
    return n is not None and n.color == RED


def put(h, key):
    if h is None:
        return Node(key)
    if key < h.key:
        h.left = put(h.left, key)
    else:
        h.right = put(h.right, key)
    if red(h.right) and not red(h.left):
        x = h.right
        h.right, x.left, x.color, h.color = x.left, h, h.color, RED
        h = x
    if red(h.left) and red(h.left.left):
        x = h.left
        h.left, x.right, x.color, h.color = x.right, h, h.color, RED
        h = x
    if red(h.left) and red(h.right):
        h.color, h.left.color, h.right.color = RED, BLACK, BLACK
    return h


def insert(root, key):
    root = put(root, key)
    root.color = BLACK
    return root
