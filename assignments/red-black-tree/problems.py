"""Sequences of keys to insert, and solutions, right and wrong, for `grader verify`."""

from functools import partial

from grader.custom import Problem, Problems

RED, BLACK = "red", "black"
COLOUR, LEFT, KEY, RIGHT = range(4)


def is_red(node):
    return node is not None and node[COLOUR] == RED


def rotate_up(node, side, mistake):
    """Make the child on `side` the parent of `node`."""
    other, child = LEFT + RIGHT - side, node[side]
    if mistake != "rotation-keeps-old-link":
        node[side] = None if mistake == "rotation-drops-subtree" else child[other]
    child[other] = node
    return child


def repair(node, side, inner, mistake):
    """Mend a red child on `side` whose own child, `inner` or outer, has just become red."""
    other, child = LEFT + RIGHT - side, node[side]
    if is_red(node[other]):
        node[COLOUR], child[COLOUR], node[other][COLOUR] = RED, BLACK, BLACK
        return node
    if inner and mistake != "no-double-rotation":
        node[side] = rotate_up(child, other, mistake)
    top = rotate_up(node, side, mistake)
    top[COLOUR], node[COLOUR] = BLACK, RED
    return top


def unrolled(node, seen):
    """As the adapter reports a tree that may have a cycle."""
    if node is None or node[KEY] in seen:
        return node and ["again", None, node[KEY], None]
    seen.add(node[KEY])
    return [node[COLOUR], unrolled(node[LEFT], seen), node[KEY], unrolled(node[RIGHT], seen)]


def build(keys, mistake=None):
    def insert(node, key):
        """The subtree, and the way down to a node that has just become red, if one has."""
        if node is None:
            return [RED, None, key, None], []
        side = LEFT if key < node[KEY] else RIGHT
        node[side], way = insert(node[side], key)
        if way == []:
            return node, [side]
        if way is None or not is_red(node[side]) or mistake == "never-rebalances":
            return node, None
        node = repair(node, side, way != [side], mistake)
        return node, [] if is_red(node) and mistake != "repair-stops-early" else None

    root = None
    for key in keys:
        root, _ = insert(root, key)
        if mistake != "root-left-red":
            root[COLOUR] = BLACK
        if (tree := unrolled(root, set())) != root:
            return tree
    return root


def outside_in(keys):
    return [keys[-(step + 1) // 2 if step % 2 else step // 2] for step in range(len(keys))]


class Insertions(Problems):
    def make(self, dice):
        orders = {
            "ascending": sorted,
            "descending": lambda keys: sorted(keys, reverse=True),
            "zigzag": lambda keys: outside_in(sorted(keys)),
            "shuffled": list,
        }
        for family, arrange in orders.items():
            for size in (3, 8, 14, 25, 40, 60):
                keys = dice.shuffled(range(-99, 100))[:size]
                yield Problem(family, (arrange(keys),))

    def simpler(self, problem):
        (keys,) = problem.arguments
        ranks = [sorted(keys).index(key) + 1 for key in keys]
        shorter = [keys[:at] + keys[at + 1 :] for at in range(len(keys))]
        for candidate in (keys[: len(keys) // 2], *shorter, ranks):
            if candidate and candidate != keys:
                yield Problem(problem.family, (candidate,))

    def rules(self):
        return [
            "Up to 60 different whole numbers are inserted one by one, starting from `None`.",
            "**Order.** Read from left to right, the tree must hold exactly those keys, in order.",
            "**Colours.** The root is black, no red node has a red child, and every path from a "
            "node down to `None` passes as many black nodes. These points need the order too.",
            "Any tree that meets these rules is right, whichever algorithm built it.",
        ]

    def right(self):
        return {"bottom-up insertion": build}

    def wrong(self):
        mistakes = (
            "never-rebalances",
            "root-left-red",
            "no-double-rotation",
            "repair-stops-early",
            "rotation-drops-subtree",
            "rotation-keeps-old-link",
        )
        return {name: partial(build, mistake=name) for name in mistakes}
