"""`grader explain` and `grader show`."""

import pytest

from grader.cli import main
from tests.support import RIGHT_SEARCH, run_grader

WORKED = "[[3,12,8],[2,4,6],[14,5,2]]"


@pytest.fixture
def grader(capsys):
    def run(*arguments):
        with pytest.raises(SystemExit) as ending:
            main(list(map(str, arguments)))
        return ending.value.code, "".join(capsys.readouterr())

    return run


@pytest.mark.parametrize(
    ("arguments", "value", "move", "pruned"),
    [
        ([WORKED], "3", "A-B (move 1 of 3)", "2 of 13\nAlpha-beta prunes I (4) and J (6)."),
        ([WORKED, "--min-root"], "6", "A-C (move 2 of 3)", "2 of 13"),
        (["[[3],[3,4]]"], "3", "A-B (move 1 of 2, tied with A-C)", "1 of 6"),
        (["[[3],[3,4]]", "--keep-ties"], "3", "A-B", "0 of 6"),
        (["( (−1.5, 2,), [-3] )"], "-1.5", "A-B", "0 of 6"),
        (["[1, {'estimate': 5, 'children': [0]}]", "--depth", 1], "5", "A-C", "0 of 3"),
        (['{"tree": [1, {"estimate": 5, "children": [0]}], "depth": 1}'], "5", "A-C", "0 of 3"),
        (['[1, {"chance": [0.25, 0.75], "children": [8, [0, 9]]}]'], "2", "A-C", "0 of 7"),
        (['{"chance": [0.5, 0.5], "children": [1, 2]}'], "1.5", "none, as chance moves", "0 of 3"),
        (['{"tree": [[1, 2], [1, 2]], "shared": true}'], "1", "A-B", "1 of 7"),
        (["```json\n// week 3\n[1, # [first\n 2]\n```"], "2", "A-C", "0 of 3"),
        (["7"], "7", "none, as the game is over", "0 of 1"),
    ],
)
def test_explain_solves(grader, tmp_path, arguments, value, move, pruned):
    status, said = grader("explain", *arguments, "--out", tmp_path / "new" / "tree.html")
    assert status == 0
    assert f"Value: {value}\nBest move: {move}" in said and f"Pruned nodes: {pruned}" in said
    assert "<svg" in (tmp_path / "new" / "tree.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("tree", "cause"),
    [
        ("", "is empty"),
        ("[[1,2]", "2 of '[' and 1 of ']'"),
        ("[1 2]", "with commas"),
        ("[1,[]]", "child 2 of the root has no children"),
        ("[[1,'x']]", "child 2 of child 1 of the root is 'x'"),
        ("[1, NaN]", "holds NaN"),
        ("[True]", "is True"),
        ("[1e999]", "is inf"),
        ("[0x" + "f" * 5000 + "]", "a number between"),
        ("[{'kids': [1]}]", "the key 'kids'"),
        ("{'children': [1], 'player': 'me'}", '"MAX", "MIN"'),
        ("{'children': [1, 2], 'chance': [0.5, 0.6]}", "add up to 1"),
        ("{'tree': [1], 'depth': 0}", "from 1 up"),
        ("[" * 50 + "1" + "]" * 50, "too large"),
        ("[" * 5000 + "1" + "]" * 5000, "cannot be read"),
        (str([1] * 1001), "too large"),
        ("no-such-file.json", "neither a file nor a tree"),
    ],
    ids=lambda value: value[:20],
)
def test_explain_names_what_is_wrong_with_a_tree(grader, tree, cause):
    status, said = grader("explain", tree)
    assert status == 2 and cause in said


def test_explain_prints_the_tree_with_its_reads_and_cuts(grader):
    assert grader("explain", "[3, [1, 2]]")[1].splitlines()[:6] == [
        "              Alpha-beta",
        "A MAX 3",
        "├─ B 3        read 1st, chosen",
        "└─ C MIN 1",
        "   ├─ D 1     read 2nd",
        "   └─ E 2     pruned",
    ]


def test_explain_runs_nothing(grader, tmp_path):
    status, _ = grader("explain", f"[open({str(tmp_path / 'made')!r}, 'w')]")
    assert status == 2 and not (tmp_path / "made").exists()


def test_explain_reads_a_file_and_overwrites_only_its_own_page(grader, tmp_path):
    file, page = tmp_path / "tree.txt", tmp_path / "tree.html"
    file.write_bytes("  [[3, 12],\r\n   [2, 4]]\r\n".encode("utf-16"))
    assert grader("explain", file, "--out", file)[0] == 2
    assert grader("explain", WORKED, "--out", page)[0] == 0
    assert grader("explain", file, "--out", page)[0] == 0
    assert "1 of 7" in page.read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    root = tmp_path_factory.mktemp("show")
    noisy = RIGHT_SEARCH.replace("prune and alpha >= beta", "print('at \\x1b[2J', move)")
    for name, source in {"ada": RIGHT_SEARCH, "adam": f"# \x1b[31m\n{noisy}"}.items():
        (root / "class" / name).mkdir(parents=True)
        (root / "class" / name / "hw3.py").write_text(source)
    run_grader("grade", "game-search", root / "class", "--out", root / "out").check_returncode()
    return root / "out"


def test_show_has_the_file_the_hidden_failures_and_their_output(grader, graded):
    status, said = grader("show", graded, "ADAM")
    assert status == 0 and "\x1b" not in said
    assert "74 / 100" in said and "search.py, handed in as hw3.py" in said
    assert "   2 │ import math" in said
    hidden = said.partition("Hidden cases that failed")[2].partition("The result")[0]
    assert "alphabeta, family: " in hidden and r"at \x1b[2J" in hidden
    case = hidden.partition("Case: ")[2].partition("\n")[0]
    assert grader("explain", case)[0] == 0


def test_show_of_a_right_submission_has_no_failures(grader, graded):
    status, said = grader("show", graded, "ada")
    assert status == 0 and "100 / 100" in said and "Hidden cases" not in said


def test_show_suggests_and_never_guesses(grader, graded, tmp_path):
    status, said = grader("show", graded, "adan")
    assert status == 2 and "did you mean ada or adam?" in said
    assert "grades.csv" in grader("show", graded, "zzz")[1]
    assert grader("show", tmp_path, "ada")[0] == 2
