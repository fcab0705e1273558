import re
import shutil

import pytest

from grader.assignment.loading import bundled_names, load_assignment
from grader.course.similarity import PublicCode, is_sample_class
from tests.support import RIGHT_SEARCH, ROOT

PUBLIC = PublicCode(load_assignment("game-search").starter)
SAMPLES = ROOT / "submissions"

# The textbook's pseudocode, word for word, as is the sample student ada's.
TEXTBOOK = """\
import math

def minimax(game, state):
    return alphabeta(game, state)

def alphabeta(game, state):
    return alphabeta_cutoff(game, state, math.inf)

def alphabeta_cutoff(game, state, depth):
    def max_value(s, alpha, beta, d):
        if d == 0 or game.is_terminal(s):
            return game.evaluate(s), None
        v, move = -math.inf, None
        for a in game.actions(s):
            v2, _ = min_value(game.result(s, a), alpha, beta, d - 1)
            if v2 > v:
                v, move = v2, a
                alpha = max(alpha, v)
            if v >= beta:
                return v, move
        return v, move

    def min_value(s, alpha, beta, d):
        if d == 0 or game.is_terminal(s):
            return game.evaluate(s), None
        v, move = math.inf, None
        for a in game.actions(s):
            v2, _ = max_value(game.result(s, a), alpha, beta, d - 1)
            if v2 < v:
                v, move = v2, a
                beta = min(beta, v)
            if v <= alpha:
                return v, move
        return v, move

    return max_value(state, -math.inf, math.inf, depth)
"""

DISGUISES = {
    "none": lambda text: text,
    "no comments": lambda text: re.sub(r'(?s)""".*?"""|#[^\n]*', "", text),
    "reformatted": lambda text: text.replace("    ", "\t").replace(", ", ",").replace('"', "'"),
    "buried": lambda text: "# By me\n" + RIGHT_SEARCH + text + "print('done')\n" * 200,
}


@pytest.mark.parametrize("disguise", DISGUISES)
@pytest.mark.parametrize(
    "name",
    [
        "reference/alphabeta.py",
        "reference/minimax.py",
        "reference/queens.py",
        "submissions/game-search/bashir/search.py",
        "submissions/game-search/chloe/search.py",
        "submissions/n-queens/bruno/nqueens.py",
    ],
)
def test_a_copy_is_named(name, disguise):
    assert PUBLIC.copied_by({"mine.py": DISGUISES[disguise]((ROOT / name).read_text())}) == name


def test_a_copy_of_any_othello_sample_is_named():
    public = PublicCode(load_assignment("othello").starter)
    named = {
        public.copied_by({"a.py": path.read_text()}) for path in SAMPLES.glob("othello/*/*.py")
    }
    assert len(named - {""}) == 8


def test_textbook_code_is_no_copy_even_where_it_matches_a_sample_line_for_line():
    assert PUBLIC.copied_by({"search.py": TEXTBOOK}) == ""
    assert PUBLIC.copied_by({"search.py": RIGHT_SEARCH}) == ""


def test_no_style_in_the_corpus_is_a_copy():
    paths = sorted(ROOT.glob("tests/corpus/*/right/*.py"))
    assert len(paths) > 30
    for assignment in {path.parent.parent.name for path in paths}:
        public = PublicCode(load_assignment(assignment).starter)
        own = (path for path in paths if path.parent.parent.name == assignment)
        assert [p.name for p in own if public.copied_by({"a.py": p.read_text("utf-8")})] == []


@pytest.mark.parametrize("name", bundled_names())
def test_the_starter_and_its_provided_files_are_no_copy(name):
    starter = load_assignment(name).starter
    sources = {file: text.decode() for file, text in starter.items() if file.endswith(".py")}
    assert PublicCode(starter).copied_by(sources) == ""


def test_a_solver_that_the_instructor_hands_out_is_no_copy():
    solver = (ROOT / "reference/alphabeta.py").read_bytes()
    assert PublicCode({"given.py": solver}).copied_by({"a.py": solver.decode()}) == ""


def test_the_sample_class_is_known_wherever_it_is(tmp_path):
    copy = shutil.copytree(SAMPLES / "game-search", tmp_path / "class")
    ids = [path.name for path in copy.iterdir()]
    assert is_sample_class(SAMPLES / "game-search", ids[:1])
    assert is_sample_class(copy, ids)
    assert not is_sample_class(copy, [*ids, "someone-else"])
    assert not is_sample_class(copy, ["ada"])


@pytest.mark.parametrize("name", bundled_names())
def test_a_whole_sample_class_is_known_however_small(name, tmp_path):
    assert is_sample_class(tmp_path, [path.stem for path in (SAMPLES / name).iterdir()])
