"""Runs in the sandbox: inserts the keys one by one, and turns the nodes into plain lists."""


def call(insert, keys):
    root = None
    for key in keys:
        root = insert(root, key)
    seen = set()

    def plain(node):
        if node is None:
            return None
        if id(node) in seen:
            raise ValueError(f"the node {node.key} can be reached by two paths")
        seen.add(id(node))
        return [node.color, plain(node.left), node.key, plain(node.right)]

    return plain(root)
