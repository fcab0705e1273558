"""The keys that say how a function is called, and what students are told of that call."""

import pytest

from grader.core.errors import InputError
from grader.core.faults import fault_log
from grader.pages.view import result_view
from grader.sandbox.child.values import ValueWriter
from tests.kit.tools import grader, python, run
from tests.support import assignment_of, grade_files, run_snippet, write_files

DOUBLING = """[[tasks]]
name = "double"
kind = "custom"
file = "{file}"
points = {{ answer = 10 }}
own_cases = [{{ arguments = [21], expected = {a} }}, {{ arguments = [4], expected = {b} }}]
"""
QUEENS = '[[tasks]]\nname = "f"\nkind = "queens"\nfile = "hw.py"\npoints = { board = 1 }\n'
UCS = """[[tasks]]
name = "ucs"
kind = "graph"
file = "hw.py"
algorithm = "uniform_cost"
random_cases = 1
points = { path = 5, cost = 5, order = 5, expansions = 5 }
"""
DIJKSTRA = """\
def ucs(graph, start, goal):
    best = {state: (float("inf"), None) for state in graph} | {start: (0, [start])}
    for _ in graph:
        for state, edges in graph.items():
            for after, step in edges:
                if best[state][0] + step < best[after][0]:
                    best[after] = best[state][0] + step, best[state][1] + [after]
    return best[goal][1]
"""
# Each has the keys, and code with `2 * ` in it.
FORMS = {
    "arguments": ('arguments = [0, "arguments[0]"]', "def double(zero, x): return zero + 2 * x"),
    "an argument that is filled": (
        'arguments = ["out = []", "*arguments"]\nanswer = "out[0]"',
        "def double(out, x): out.append(2 * x)",
    ),
    "constructor": (
        'function = "A.get"\nconstructor = ["*arguments"]\narguments = []\nanswer = "instance.y"',
        "class A:\n def __init__(self, x): self.x = x\n def get(self): self.y = 2 * self.x",
    ),
    "what follows from a global": (
        'globals = { N = "arguments[0]" }\narguments = []',
        "N = 8\nrow = [0] * N\ndef double(): return 2 * len(row)\nprint(double())",
    ),
    "state that is kept": (
        "reload = true",
        "def double(x, seen=[]):\n seen.append(x)\n return 2 * sum(seen)\ndouble(5)",
    ),
    "script": ('script = true\ninput = ["arguments"]', "print(2 * int(input('Number 1: ')))"),
}


def doubling(folder, keys, file="hw.py", **files):
    a, b = ('"42"', '"8"') if "script" in keys else (42, 8)
    return assignment_of(folder / "hw", DOUBLING.format(file=file, a=a, b=b) + keys, files)


@pytest.mark.parametrize("form", FORMS)
def test_each_key_passes_right_code_and_its_snippet_shows_what_wrong_code_gave(form, tmp_path):
    keys, right = FORMS[form]
    assignment = doubling(tmp_path, keys, "8puzzle.py")
    assert grade_files(assignment, {"8puzzle.py": right}).score == 10
    wrong = {"8puzzle.py": right.replace("2 * ", "3 * ")}
    (task,) = grade_files(assignment, wrong).tasks
    assert task.score == 0
    shown = run_snippet(task.finding.snippet, assignment, wrong, tmp_path / "kit")
    assert shown.stdout.split()[-1] in ("63", "12"), shown.stderr


@pytest.mark.parametrize("version", ["3.10", "3.14"])
def test_the_kit_runs_a_file_afresh_on_the_oldest_and_the_newest_python(version, tmp_path):
    keys = 'fixed = false\nsizes = [1, 4]\nglobals = { N = "n" }\narguments = []'
    assignment_of(tmp_path / "hw", QUEENS + keys, {"starter/hw.py": "def f(): pass"})
    assert grader("kit", tmp_path / "hw", "--out", tmp_path / "kit") == 0
    code = "N = 8\ndef f() -> Absent: return [0] if N == 1 else [1, 3, 0, 2]"
    done = run(python(version), "check.pyz", cwd=write_files(tmp_path / "kit", {"hw.py": code}))
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize(
    ("toml", "message"),
    [
        (QUEENS + 'arguments = ["size"]', "cannot hold 'size' here; use \"n\""),
        (QUEENS + 'arguments = ["n +"]', "'n \\+' is not Python"),
        (QUEENS + 'constructor = ["n"]', 'for a `function` such as "Solver.solve"'),
        (QUEENS + 'script = true\narguments = ["n"]', "a `script` has no"),
        (QUEENS + "fixed = false\narguments = []", 'add "n" to'),
        (UCS + 'arguments = ["graph"]', "`arguments` is not for this kind of task"),
        (
            UCS.replace("uniform_cost", "a_star").partition("points")[0]
            + 'interface = "dict"\nconsistent = false\nreturns = ["order"]\npoints.order = 5',
            "remove `consistent`",
        ),
        (UCS + 'interface = "matrix"', "remove the points for `order` and `expansions`"),
        (UCS + 'interface = "dict"\nsuccessors = "names"\nweighted = true', "holds no costs"),
    ],
)
def test_keys_that_cannot_work_are_refused_with_the_reason(toml, message, tmp_path):
    with pytest.raises(InputError, match=message):
        assignment_of(tmp_path, toml)


def test_with_an_adapter_the_finding_shows_the_call_that_was_really_made(tmp_path):
    adapter = {"adapter.py": "def call(function, x):\n    return function([x], 'twice')[0]"}
    assignment = doubling(tmp_path, 'adapter = "adapter.py"', **adapter)
    (task,) = grade_files(assignment, {"hw.py": "def double(xs, how): return [xs[0] + 2]"}).tasks
    assert task.finding.evidence[0] in (
        "The call was `double([21], 'twice')`, which returned `[23]`.",
        "The call was `double([4], 'twice')`, which returned `[6]`.",
    )


@pytest.mark.parametrize(
    "entries", ["graph.items()", "[(s, graph[s]) for s in sorted(graph)[::-1]]"]
)
def test_a_search_that_goes_through_the_whole_graph_is_judged_by_its_answer(entries, tmp_path):
    toml = UCS.replace("random_cases = 1", 'interface = "dict"')
    assignment, code = assignment_of(tmp_path, toml), DIJKSTRA.replace("graph.items()", entries)
    assert grade_files(assignment, {"hw.py": code}).score == 20
    assert grade_files(assignment, {"hw.py": code.replace("+ step", "+ 1")}).score < 20


def test_an_adapter_that_expands_states_itself_is_an_error_and_not_a_loss(tmp_path):
    adapter = """\
def call(function, problem):
    graph, waiting = {}, [problem.start]
    for state in waiting:
        if state not in graph and len(graph) < 50:
            graph[state] = [(after, cost) for _, after, cost in problem.successors(state)]
            waiting += [after for after, _ in graph[state]]
    return function(graph, problem.start, None)
"""
    assignment = assignment_of(tmp_path, UCS + 'adapter = "adapter.py"', {"adapter.py": adapter})
    result = grade_files(assignment, {"hw.py": DIJKSTRA})
    assert (result.status, result.score) == ("error", None)
    assert 'set `interface = "dict"`' in fault_log(result)


def test_skipped_demo_lines_make_one_note_after_the_verdict(tmp_path):
    code = "def double(x): return 2 * x\nn = int(input())\nprint(double(n))\nprint(n)"
    view = result_view(grade_files(doubling(tmp_path, ""), {"hw.py": code}), "hints")
    assert view.notes == []
    (note,) = view.last_notes
    assert note.text.startswith("Line 2 of `hw.py` asked for keyboard input")
    assert "So were line 3 and line 4." in note.text


def test_an_argument_is_shown_whole_or_with_a_mark_where_it_was_cut():
    value = {"A": [[0, 1, 2], [3, 4, 5]], "B": [[6, 7], []], "C": (1, 2)}
    for length in range(5, 70):
        text = ValueWriter().write(value).text(length)
        assert len(text) <= length and (text == repr(value) or "…" in text)
