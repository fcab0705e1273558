# An invented student.
from rbtools import BLACK, RED, Node


def rotate(root, x, up, down):
    y = getattr(x, up)
    inner = getattr(y, down)
    setattr(x, up, inner)
    if inner:
        inner.parent = x
    y.parent = x.parent
    if x.parent is None:
        root = y
    elif x is x.parent.left:
        x.parent.left = y
    else:
        x.parent.right = y
    setattr(y, down, x)
    x.parent = y
    return root


def insert(root, key):
    z, parent, at = Node(key), None, root
    while at:
        parent, at = at, at.left if key < at.key else at.right
    z.parent = parent
    if parent is None:
        root = z
    else:
        setattr(parent, "left" if key < parent.key else "right", z)
    while z.parent and z.parent.color == RED and z.parent.parent:
        grand = z.parent.parent
        near, far = ("left", "right") if z.parent is grand.left else ("right", "left")
        uncle = getattr(grand, far)
        if uncle and uncle.color == RED:
            z.parent.color = uncle.color = BLACK
            grand.color = RED
            z = grand
            continue
        if z is getattr(z.parent, far):
            z = z.parent
            root = rotate(root, z, far, near)
        z.parent.color, grand.color = BLACK, RED
        root = rotate(root, grand, near, far)
        break
    root.color = BLACK
    return root
