"""`grader tournament`, as staff run it."""

import csv
import json
import shutil
import subprocess
import sys
import time

import pytest

from tests.course.batch.test_cluster import cluster  # noqa: F401
from tests.domains.agents.course import GOOD, RANDOM, WORST, before_each_move, course
from tests.support import UNCONFINED, linux_only, run_grader, write_files

AGENTS = {
    "ada": GOOD,
    "adele": "# Much the same.\n" + GOOD,
    "roy": RANDOM,
    "will": WORST,
    "cora": before_each_move("raise ValueError('<b>cora was here')"),
    "nils": "def choose(game, state):\n    raise NotImplementedError\n",
}


def grade(folder, *options):
    arguments = folder / "course", folder / "class", "--out", folder / "out", "--seed", "test"
    ran = run_grader("grade", *arguments, *options)
    assert ran.returncode == 0, ran.stderr
    results = json.loads((folder / "out/results.json").read_text(encoding="utf-8"))
    return {each["id"]: each["score"] for each in results["submissions"]}


def play(folder, *options):
    ran = run_grader("tournament", folder / "out", *options, *UNCONFINED)
    assert ran.returncode == 0, ran.stderr
    return ran.stdout


def table(folder, name="standings.csv"):
    with open(folder / "out/tournament" / name, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tournament")
    course(folder / "course", opening_plies=2)
    write_files(folder / "class", {f"{who}/player.py": text for who, text in AGENTS.items()})
    grade(folder)
    grades = (folder / "out/grades.csv").read_bytes()
    assert "nils (not attempted)" in play(folder, "--task", "player", "--games", "80")
    assert (folder / "out/grades.csv").read_bytes() == grades
    return folder


@pytest.fixture
def copy(played, tmp_path):
    return shutil.copytree(played, tmp_path / "copy")


def test_the_standings_are_best_first_with_ties(played):
    rows = table(played)
    assert list(rows[0]) == ["id", "rank", "rating", "low", "high"]
    ranks = {row["id"]: row["rank"] for row in rows}
    assert ranks == {"ada": "1", "adele": "1", "roy": "3", "will": "4", "cora": "5"}
    assert all(float(row["low"]) < float(row["rating"]) < float(row["high"]) for row in rows)
    assert table(played, "cross-table.csv")[-1]["ada"] == "0 of 20"


def test_staff_see_each_forfeit_with_its_line_and_students_see_no_name(played):
    folder = played / "out/tournament"
    games = (folder / "games/1-5.html").read_text(encoding="utf-8")
    assert "&lt;b&gt;cora was here</code>, at line 2" in games
    assert 'href="games/1-5.html"' in (folder / "index.html").read_text(encoding="utf-8")
    students = (folder / "for-students.html").read_text(encoding="utf-8").partition("<body>")[2]
    words = set(students.partition("<script>")[0].replace("<", " ").replace(">", " ").split())
    assert words.isdisjoint(AGENTS) and "<a " not in students
    assert all(row["pseudonym"] in students for row in table(played, "pseudonyms.csv"))


def test_a_killed_tournament_goes_on_to_the_same_standings(played, copy):
    shutil.rmtree(copy / "out/tournament")
    journal = copy / "out/staff/tournament.jsonl"
    journal.unlink()
    command = [sys.executable, "-m", "grader", "tournament", "out", "--games", "80", *UNCONFINED]
    with subprocess.Popen([*command, "--jobs", "1"], cwd=copy) as running:
        while running.poll() is None and not (journal.exists() and journal.stat().st_size > 2000):
            time.sleep(0.01)
        running.kill()
    journal.write_bytes(journal.read_bytes()[:-9])
    assert "of them in an earlier run" in play(copy, "--games", "80")
    assert table(copy) == table(played)


def test_rounds_that_pair_by_rating_are_resumed_too(copy):
    assert "played 12 games" in play(copy, "--games", "6")
    first = table(copy)
    assert "12 of them in an earlier run" in play(copy, "--games", "6") and table(copy) == first


def test_a_new_upload_replays_only_its_own_games(copy):
    write_files(copy / "class", {"cora/player.py": RANDOM})
    grade(copy)
    assert "played 200 games, 120 of them in an earlier run" in play(copy, "--games", "80")


def test_a_bonus_keeps_the_other_adjustments_and_is_never_given_twice(copy):
    rows = "Student;Adjust;File;Reason\nada;-1,5;;Late\nwill;;fixed/player.py;\n"
    write_files(copy, {"decisions.csv": rows, "fixed/player.py": GOOD})
    before = grade(copy, "--adjustments", copy / "decisions.csv")
    assert (before["ada"], before["will"]) == (8.5, 10)
    for prizes, each in (("6,3", 3), ("1.5", 0.5)):
        play(copy, "--bonus", prizes, "--games", "20", "--leave-out", "roy")
        after = grade(copy, "--adjustments", copy / "out/tournament/bonus.csv")
        assert after == before | {who: before[who] + each for who in ("ada", "adele", "will")}
    assert "Tournament bonus: 0.5" in (copy / "out/feedback/ada.html").read_text(encoding="utf-8")


@linux_only
def test_an_agent_cannot_read_its_opponents_code(copy):
    spy = before_each_move(
        "import glob, os",
        "files = glob.glob(os.path.join(os.path.dirname(os.getcwd()), '*', 'player.py'))",
        "assert not any('Much' + ' the same' in open(each).read() for each in files)",
    )
    write_files(copy / "class", {"ada/player.py": spy})
    grade(copy)
    play(copy, "--games", "8")
    pages = (copy / "out/tournament/games").iterdir()
    assert not any("AssertionError" in page.read_text(encoding="utf-8") for page in pages)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--task", "playr"], "did you mean `player`"),
        (["--bonus", "1,5"], "best first"),
        (["--leave-out", "rob"], "did you mean `roy`"),
    ],
)
def test_a_wrong_option_is_refused_with_its_fix(played, options, words):
    ran = run_grader("tournament", played / "out", *options)
    assert ran.returncode == 2 and words in ran.stderr


@pytest.mark.slow
def test_a_cluster_gives_the_same_standings(played, copy, cluster):  # noqa: F811
    journal = copy / "out/staff/tournament.jsonl"
    journal.write_bytes(b"\n".join(journal.read_bytes().splitlines()[::2]))
    cluster.add_worker()
    play(copy, "--games", "80", "--scheduler", cluster.address)
    assert table(copy) == table(played)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["index.html", "games/1-5.html"])
def test_a_page_fits_a_phone_and_passes_axe(played, visit, axe_source, name):
    html = (played / "out/tournament" / name).read_text(encoding="utf-8")
    page = visit(html, viewport={"width": 360, "height": 640})
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.evaluate(axe_source)
    report = page.evaluate("axe.run({resultTypes: ['violations']})")
    assert {each["id"]: each["nodes"][0]["html"] for each in report["violations"]} == {}
