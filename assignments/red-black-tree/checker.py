"""Judges and draws a tree, given as None or [colour, left, key, right]."""

from grader.custom import Checker, Diagram, Lesson


def is_tree(node):
    match node:
        case None:
            return True
        case ["red" | "black", left, int(), right]:
            return is_tree(left) and is_tree(right)
    return False


def in_order(node):
    return [] if node is None else [*in_order(node[1]), node[2], *in_order(node[3])]


def black_height(node):
    """Along the leftmost path."""
    return 0 if node is None else (node[0] == "black") + black_height(node[1])


def broken_rule(node, is_root=True):
    """The lowest node that breaks a rule of colour, and how; or None."""
    if node is None:
        return None
    colour, left, key, right = node
    if lower := broken_rule(left, False) or broken_rule(right, False):
        return lower
    for child in (left, right):
        if colour == "red" and child and child[0] == "red":
            return child[2], f"the red node {key} has the red child {child[2]}"
    if black_height(left) != black_height(right):
        counts = f"{black_height(left)} on the left and {black_height(right)} on the right"
        return key, f"the paths down from {key} pass different numbers of black nodes: {counts}"
    return (key, "the root is red") if is_root and colour == "red" else None


class RedBlackRules(Checker):
    def check(self, problem, answer):
        (keys,) = problem.arguments
        if not is_tree(answer):
            wrong = 'each `color` must be "red" or "black", and each `key` one that was inserted'
        elif in_order(answer) != sorted(keys):
            wrong = f"the tree reads {in_order(answer)} from left to right"
        elif broken := broken_rule(answer):
            return {"colours": f"After inserting {keys}, {broken[1]}."}
        else:
            return {}
        return dict.fromkeys(("order", "colours"), f"After inserting {keys}, {wrong}.")

    def draw(self, problem, answer):
        if not is_tree(answer):
            return None
        culprit, _ = broken_rule(answer) or (None, "")

        def diagram(node):
            if node is None:
                return None
            colour, left, key, right = node
            return Diagram(str(key), (diagram(left), diagram(right)), colour, key == culprit)

        return diagram(answer)

    def snippet(self, problem):
        keys = problem.arguments[0]
        return (
            f"from rbtools import try_keys\nfrom rbtree import insert\n\ntry_keys(insert, {keys})"
        )

    def lessons(self):
        return {
            "never-rebalances": Lesson(
                "The tree is never repaired",
                "New keys go in as red leaves, and nothing is rotated or recoloured.",
                "Which rule can a new red leaf break? Is your repair ever reached?",
            ),
            "root-left-red": Lesson(
                "The root stays red",
                "A new or recoloured root is left red.",
                "What is the very last step of an insertion?",
            ),
            "no-double-rotation": Lesson(
                "A zigzag gets a single rotation",
                "When the red grandchild is on the inner side, one rotation only moves the fault.",
                "Draw the three nodes of a zigzag. Which of them must end up on top?",
            ),
            "repair-stops-early": Lesson(
                "The repair stops too soon",
                "Recolouring makes the grandparent red, and nothing then looks at its parent.",
                "After recolouring, which node may now be breaking a rule?",
            ),
            "rotation-drops-subtree": Lesson(
                "A rotation loses a subtree",
                "The inner subtree of the node that moves up is not handed to the one moving down.",
                "A rotation changes three links. Count yours.",
            ),
        }
