"""Red-black tree insertion. The rules are in handout.md."""

from rbtools import BLACK, RED, Node  # noqa: F401


def insert(root, key):
    """Insert `key` into the tree at `root`, which is None when empty. Return the new root."""
    raise NotImplementedError
