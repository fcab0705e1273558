import pytest

from grader.assignment.contradictions import cautions
from grader.assignment.copying import copy_assignments
from grader.assignment.loading import bundled_names, load_assignment
from grader.core.errors import InputError
from tests.support import run_grader


@pytest.mark.parametrize("name", bundled_names())
def test_a_copy_grades_as_its_source_does_under_its_own_name(tmp_path, name):
    source = load_assignment(name)
    copy_assignments([source], tmp_path / "mine")
    copy = load_assignment(tmp_path / "mine")
    assert (copy.about.name, copy.digest()) == ("mine", source.digest())


def test_last_term_s_seed_dates_decisions_and_students_stay_behind(tmp_path):
    old, new = tmp_path / "old", tmp_path / "new"
    copy_assignments([load_assignment("n-queens")], old)
    settings = old / "assignment.toml"
    late = '\n[late]\ndue = 2025-10-01 23:59\ntimezone = "UTC"\n'
    settings.write_text(f'name = "autumn"\n# Mine\n{settings.read_text()}{late}', "utf-16")
    (old / "handout.md").write_text("![A board](figures/board.svg) [up](../secret.txt)")
    (tmp_path / "secret.txt").write_text("x")
    for name in (
        "adjustments.csv",
        "roster.csv",
        "fixes/ada.py",
        "figures/board.svg",
        "figures/old.svg",
        "_notes.md",
    ):
        (old / name).parent.mkdir(exist_ok=True)
        (old / name).write_text("x")
    done = run_grader("new", old, new)
    assert done.returncode == 0, done.stderr
    assert (
        "assignment.toml, _notes.md, adjustments.csv, figures/old.svg, fixes and roster.csv"
        in done.stdout
    )
    assert {path.name for path in new.iterdir()} == {
        *(".gitignore", "assignment.toml", "figures", "handout.md", "seed.txt", "starter")
    }
    copy = load_assignment(new)
    assert (copy.about.name, copy.late) == ("new", None)
    assert "# Mine" in (new / "assignment.toml").read_text()
    assert "2025" not in (new / "handout.md").read_text("utf-8")
    assert (new / "seed.txt").read_text() != (old / "seed.txt").read_text()
    assert (new / ".gitignore").read_text().split() == [
        "/seed.txt",
        "/adjustments.csv",
        "/adjustments.xlsx",
    ]


def test_nothing_is_overwritten(tmp_path):
    (tmp_path / "handout.md").write_text("mine")
    with pytest.raises(InputError, match="not an empty folder"):
        copy_assignments([load_assignment("n-queens")], tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_an_outdated_copy_of_the_graders_helper_is_named(tmp_path):
    copy_assignments([load_assignment("graph-search")], tmp_path)
    assert list(cautions(load_assignment(tmp_path))) == []
    helper = tmp_path / "starter/problem.py"
    helper.write_text(helper.read_text("utf-8").replace("values", "labels"), "utf-8")
    (caution,) = cautions(load_assignment(tmp_path))
    assert caution.startswith("starter/problem.py differs")
