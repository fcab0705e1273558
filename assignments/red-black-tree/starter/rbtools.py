"""A node, and a way to try out your `insert`. You need not hand this file in."""

RED, BLACK = "red", "black"


class Node:
    """`parent` is yours to use or to ignore."""

    def __init__(self, key, color=RED, left=None, right=None, parent=None):
        self.key, self.color = key, color
        self.left, self.right, self.parent = left, right, parent


def try_keys(insert, keys):
    """Insert the keys, print the tree on its side, and stop at the first rule that is broken."""
    root = None
    for key in keys:
        root = insert(root, key)
    rows = list(_from_the_left(root, 0))
    for depth, node in reversed(rows):
        print("    " * depth, node.key, node.color)
    assert [node.key for _, node in rows] == sorted(keys), "keys are lost or out of order"
    assert root.color == BLACK, "the root is not black"
    _black_height(root)


def _from_the_left(node, depth):
    if node is not None:
        yield from _from_the_left(node.left, depth + 1)
        yield depth, node
        yield from _from_the_left(node.right, depth + 1)


def _black_height(node):
    if node is None:
        return 0
    colors = [child.color for child in (node.left, node.right) if child is not None]
    assert node.color in (RED, BLACK), f"{node.key} is neither red nor black"
    assert node.color == BLACK or RED not in colors, f"the red node {node.key} has a red child"
    left, right = _black_height(node.left), _black_height(node.right)
    assert left == right, f"the black heights below {node.key} differ"
    return left + (node.color == BLACK)
