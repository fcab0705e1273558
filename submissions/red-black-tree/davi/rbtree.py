# An invented student.
from rbtools import BLACK, Node


def add(node, key):
    if node is None:
        return Node(key)
    if key < node.key:
        node.left = add(node.left, key)
    else:
        node.right = add(node.right, key)
    return node


def insert(root, key):
    root = add(root, key)
    root.color = BLACK  # TODO rotations
    return root
