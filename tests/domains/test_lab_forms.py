"""In each form that a lab's task can take, every right model earns all and every mistake loses."""

from itertools import product

import pytest

from tests.support import assignment_of, verified

pytestmark = pytest.mark.slow

OPTIMAL = "breadth_first", "uniform_cost", "a_star"
ALGORITHMS = *OPTIMAL, "depth_first", "greedy"


def search(algorithm, keys, *more):
    criteria = ["path", *(["cost"] if algorithm in OPTIMAL else []), *more]
    if '["order"]' in keys and "grid" not in keys:
        criteria = ["order"]
    if '["cost"]' in keys or "distances" in keys:
        criteria = ["cost"]
    return f'kind = "graph"; algorithm = "{algorithm}"; {keys}', criteria


FORMS = [
    *(search(a, 'interface = "dict"; returns = ["path", "cost"]', "order") for a in ALGORITHMS),
    *(search(a, 'interface = "list"; directed = false', "order", "expansions") for a in OPTIMAL),
    *(search(a, 'interface = "matrix"; returns = ["order"]') for a in ALGORITHMS),
    *(search(a, 'interface = "edges"; no_path = false') for a in ALGORITHMS),
    search("a_star", 'interface = "dict"; consistent = false'),
    search("uniform_cost", 'interface = "dict"; returns = ["distances"]'),
    search("uniform_cost", 'returns = ["path", "cost"]', "order", "expansions"),
    *(
        search(algorithm, f'interface = "{interface}"')
        for algorithm, interface in product(ALGORITHMS, ("grid", "puzzle"))
    ),
    search("a_star", 'interface = "grid"; neighbours = 8; diagonal_cost = 1.414'),
    search("breadth_first", 'interface = "grid"; square = true; returns = ["cost"]'),
    ('kind = "colouring"', ["answer"]),
    ('kind = "colouring"; regions = "numbers"; arguments = ["matrix", "m"]', ["answer"]),
    *(
        (f'kind = "{kind}"; role = "{role}"', ["domains", "flag"])
        for kind, role in [("csp", "forward_check"), *product(["colouring"], ("revise", "ac3"))]
    ),
    *(
        (f'kind = "colouring"; role = "{r}"', ["answer"])
        for r in ("select_variable", "order_values")
    ),
    ('kind = "sudoku"; blanks = 50', ["answer"]),
    ('kind = "sudoku"; blanks = 35; no_solution = false', ["answer"]),
    *(
        (f'kind = "tree"; {keys}', ["value", "move", "pruning"])
        for keys in (
            'interface = "list"',
            'interface = "dict"; leaves = "records"',
            'interface = "node"; height = 3; branching = 3',
            'interface = "node"; depth = 3',
            "depth = 2",
            "depth = 4",
            "early_endings = false",
        )
    ),
    ('kind = "tree"; opponent = "random"', ["value", "move"]),
    ('kind = "tree"; interface = "list"; opponent = "random"; height = 2', ["value", "move"]),
]


@pytest.mark.parametrize(("keys", "criteria"), FORMS)
def test_verify_finds_no_problem(keys, criteria, tmp_path):
    lines = ["[[tasks]]", 'name = "f"', 'file = "hw.py"', *keys.split("; ")]
    lines += [f"points.{name} = 10" for name in criteria]
    rows = list(verified(assignment_of(tmp_path, "\n".join(lines))))
    assert rows and [row for row in rows if row.problem] == []
