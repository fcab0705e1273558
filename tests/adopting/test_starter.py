"""A starter keeps a solution's signatures, and none of its answers."""

from grader.adopting.outline import Outline
from grader.adopting.starter import Starter

SOLUTION = '''\
import math

LIMIT = 3


class Graph:
    def __init__(self):
        self.edges = {}

    def add_edge(self, a, b):
        self.edges.setdefault(a, []).append(b)

    def visit(self, a, seen): return [secret for secret in self.edges[a]]

    @staticmethod
    def bfs(graph,
            start):
        """Return the order."""
        # secret
        return graph.visit(start, secret=True)

"""
def older(): secret
"""
queue = [0]
while queue:
    secret = queue.pop()
'''


def test_bodies_comments_and_loose_searches_go():
    text = Starter(Outline(SOLUTION), {"Graph.bfs"}, ()).text()
    assert "secret" not in text
    names = {}
    exec(text, names)
    graph = names["Graph"]()
    graph.add_edge(1, 2)
    assert (names["LIMIT"], graph.edges, graph.bfs.__doc__) == (3, {1: [2]}, "Return the order.")
    assert text.count("raise NotImplementedError") == 2


def test_a_script_keeps_only_its_imports_and_what_reads_its_input():
    reading = "import sys\nn = int(input('Size: '))\nrows = []\nfor _ in range(n):\n"
    reading += "    rows.append(input())\n"
    script = reading + "boards = [[]]\nfor row in rows:\n    print(boards)\ninput('Done')\n"
    left_to_do = "\nraise NotImplementedError  # Your code goes here.\n"
    assert Starter(Outline(script), (), ()).text() == reading + left_to_do
