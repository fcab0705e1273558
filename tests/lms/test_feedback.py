"""From a download to the zip that gives each student their page, and nobody else's."""

import io
import json
import sys
import zipfile

import pytest

from tests import downloads
from tests.downloads import ADA, JO, MARY, MOODLE_TEAM_ID, NOOR, SAM, TEAM, write_files
from tests.kit.tools import run as run_program
from tests.kit.tools import small_assignment
from tests.lms import commands, importers
from tests.lms.commands import run
from tests.lms.gradebooks import gradebook
from tests.lms.platforms import FORGER

pytestmark = pytest.mark.slow

PEOPLE = (ADA, SAM, MARY, JO)


@pytest.fixture(scope="module")
def assignment(tmp_path_factory):
    folder = tmp_path_factory.mktemp("assignment") / "small"
    return write_files(small_assignment(folder), {"seed.txt": "test"})


@pytest.fixture
def grade(assignment, tmp_path):
    def grade(entries, *options):
        download = write_files(tmp_path, {"download.zip": downloads.zipped_bytes(entries)})
        commands.grade(assignment, download / "download.zip", "--out", tmp_path / "out", *options)

    return grade


@pytest.fixture
def export(tmp_path):
    def export(lms, *options, status=0):
        out = "--out", tmp_path / "f.zip"
        done = run("export", tmp_path / "out", "--to", f"{lms}-feedback", *out, *options)
        assert done.status == status, done.err
        return done.out + done.err

    return export


def page(folder, id):
    return {"feedback.html": (folder / f"out/feedback/{id}.html").read_bytes()}


def test_each_moodle_page_goes_to_its_participant(grade, export, tmp_path):
    write_files(tmp_path, {"late.csv": f"id,score\n{NOOR.participant},10\n"})
    roster = downloads.roster("moodle", tmp_path, (*PEOPLE, NOOR))
    entries = downloads.entries_of("moodle", PEOPLE)
    grade(entries, "--roster", roster, "--adjustments", tmp_path / "late.csv")
    for options, who in (([], PEOPLE), (["--gradebook", worksheet(tmp_path)], (*PEOPLE, NOOR))):
        export("moodle", *options)
        assert importers.moodle(tmp_path / "f.zip", (*PEOPLE, NOOR)) == {
            each: page(tmp_path, each.participant) for each in who
        }


def worksheet(folder, teams=False):
    """Moodle's worksheet has a `Group` column only where students hand in as groups."""
    path = gradebook("moodle", folder)
    if teams:
        heading, *rows = path.read_text(encoding="utf-8").splitlines()
        lines = [f"{heading},Group", *(f"{row},Team" for row in rows)]
        path.write_text("\n".join(lines), encoding="utf-8")
    return path


@pytest.mark.parametrize("with_roster", [False, True])
def test_a_moodle_teams_page_goes_to_that_team(grade, export, tmp_path, with_roster):
    """The second team's id is the participant number of the first team's Ada, and a third,
    which handed in nothing, has that of its one member, whom staff gave a score."""
    teams = {MOODLE_TEAM_ID: TEAM, ADA.participant: (SAM, JO), NOOR.participant: ("a stranger",)}
    entries = {
        f"Team 7_{MOODLE_TEAM_ID}_assignsubmission_file/search.py": ADA.files["search.py"],
        f"Team 8_{ADA.participant}_assignsubmission_file/search.py": SAM.files["search.py"],
        "Default group_assignsubmission_file/search.py": SAM.files["search.py"],
    }
    rows = zip((*TEAM, SAM, JO, NOOR), "77889", strict=True)
    roster = "".join(f"Participant {p.participant},{p.name},Team {n}\n" for p, n in rows)
    write_files(tmp_path, {"roster.csv": f"Identifier,Full name,Group\n{roster}"})
    write_files(tmp_path, {"late.csv": f"id,score\n{NOOR.name},10\n"})
    options = "--roster", tmp_path / "roster.csv", "--adjustments", tmp_path / "late.csv"
    grade(entries, *options * with_roster)
    for options in ([], ["--gradebook", worksheet(tmp_path, teams=True)]):
        said = export("moodle", *options)
        assert importers.moodle(tmp_path / "f.zip", (), teams) == {
            person: page(tmp_path, id) for id in list(teams)[:2] for person in teams[id]
        }
        assert "Default group" in said
    assert f"Team 8 (731): an older Moodle would give this page to {ADA.name}" in said


def test_an_older_moodles_team_gets_a_page_for_each_member(grade, export, tmp_path):
    roster = downloads.roster("moodle", tmp_path, PEOPLE, groups=True)
    grade(downloads.entries_of("moodle-3", PEOPLE, groups=True), "--roster", roster)
    export("moodle", "--gradebook", worksheet(tmp_path, teams=True))
    assert importers.moodle(tmp_path / "f.zip", PEOPLE) == {
        each: page(tmp_path, each.participant) for each in PEOPLE
    }


def test_work_from_elsewhere_reaches_moodles_participants_but_not_its_teams(
    grade, export, tmp_path
):
    grade(downloads.entries_of("gradescope", PEOPLE, groups=True))
    export("moodle", "--gradebook", worksheet(tmp_path))
    received = importers.moodle(tmp_path / "f.zip", PEOPLE)
    assert received.keys() == set(PEOPLE)
    assert received[ADA] == received[MARY] != received[SAM]
    assert "--gradebook" in export("moodle", status=2)
    assert "group" in export("moodle", "--gradebook", worksheet(tmp_path, True), status=2)


def test_a_page_never_goes_to_someone_else_who_has_its_number(grade, export, tmp_path):
    grade(downloads.entries_of("moodle", PEOPLE))
    path = worksheet(tmp_path)
    path.write_bytes(path.read_bytes().replace(ADA.name.encode(), b"Kit Marsh"))
    assert "that number is Kit Marsh" in export("moodle", "--gradebook", path)
    assert importers.moodle(tmp_path / "f.zip", PEOPLE).keys() == {SAM, MARY, JO}


def opened(name, content, folder):
    """The page that a student gets out of a file, opening it as its name suggests."""
    if name.endswith(".zip"):
        return {"feedback.html": zipfile.ZipFile(io.BytesIO(content)).read("feedback.html")}
    if name.endswith(".ipynb"):
        (cell,) = json.loads(content)["cells"]
        content = cell["source"]
    write_files(folder, {"feedback.py": content})
    no_browser = "import runpy, webbrowser; webbrowser.open = print; runpy.run_path('feedback.py')"
    done = run_program(sys.executable, "-c", no_browser, cwd=folder)
    (written,) = folder.glob("*.html")
    assert (done.stderr, written.as_uri() in done.stdout) == ("", True)
    return {"feedback.html": written.read_bytes()}


def from_canvas(folder, download, groups=()):
    received = importers.canvas(folder / "f.zip", download, downloads.CLASS, groups)
    assert {len(files) for files in received.values()} == {1}
    return {
        person: opened(name, content, folder / person.login)
        for person, files in received.items()
        for name, content in files.items()
    }


def test_canvas_gives_each_student_a_file_that_opens_under_the_name_it_gets(
    grade, export, tmp_path
):
    """A second upload, two files, a zip, a late notebook beside a report, and hostile output."""
    download = downloads.entries_of("canvas", (ADA, MARY, JO)) | {
        "li_LATE_4025_99350_report.pdf": b"%PDF",
        "li_LATE_4025_99351_2026_link.ipynb": downloads.notebook_of(
            downloads.ENGINE, downloads.MINIMAX
        ),
        "leesam_4022_99320_search.py": FORGER["search.py"].encode(),
        "leesam_4023_99330_essay.pdf": b"%PDF",
    }
    write_files(tmp_path, {"staff.csv": "id,score\n4023,5\n4021,12\n"})
    grade(download, "--adjustments", tmp_path / "staff.csv")
    assert "leesam (4023): handed in no .html, .zip, .py" in export("canvas")
    assert from_canvas(tmp_path, download) == {
        each: page(tmp_path, each.canvas_id) for each in (*PEOPLE, downloads.MING)
    }
    text = (tmp_path / ADA.login / "feedback.py").read_text(encoding="utf-8")
    assert text.index("# Your grade is 12 / 40") < text.index("minimax: 30 / 30")


def test_a_canvas_groups_page_goes_once_to_each_member(grade, export, tmp_path):
    """The group's name ends in a number, which Canvas must not take for a user's."""
    download = downloads.entries_of("canvas", PEOPLE, groups=True)
    grade(download, "--roster", downloads.roster("canvas", tmp_path, PEOPLE, groups=True))
    export("canvas")
    assert from_canvas(tmp_path, download, [TEAM]) == {
        each: page(tmp_path, (ADA if each in TEAM else each).canvas_id) for each in PEOPLE
    }


def test_canvas_is_given_no_page_that_it_would_show_to_a_partner(grade, export, tmp_path):
    """A group that is graded individually has its one upload under each member's name."""
    starts = "núñezada_4021_99310", "oneilmaryjane_4024_99310", "leesam_4022_99320"
    download = {f"{start}_search.py": ADA.files["search.py"] for start in starts}
    grade(download)
    assert "(4021): has the same upload as 4024" in export("canvas")
    assert from_canvas(tmp_path, download, [TEAM]) == {SAM: page(tmp_path, SAM.canvas_id)}


def test_an_anonymous_canvas_download_gets_its_feedback_back(grade, export, tmp_path):
    starts = {ADA: "anon_A4021_99310", SAM: "LATE_anon_A4022_99320"}
    download = {f"{start}_search.py": each.files["search.py"] for each, start in starts.items()}
    grade(download)
    export("canvas")
    for person, received in from_canvas(tmp_path, download).items():
        assert f"anon_A{person.canvas_id}".encode() in received["feedback.html"]
        del starts[person]
    assert not starts


@pytest.mark.parametrize("layout", ["brightspace", "brightspace-folders"])
def test_brightspace_gives_each_namesake_their_own_page(grade, export, tmp_path, layout):
    people = ADA, SAM, downloads.OTHER_SAM, JO
    grade(downloads.entries_of(layout, people))
    export("brightspace")
    assert importers.brightspace(tmp_path / "f.zip", people) == {
        each: page(tmp_path, each.brightspace_id) for each in people
    }
    before = (tmp_path / "f.zip").read_bytes()
    assert "no work in a Canvas download" in export("canvas", status=2)
    assert (tmp_path / "f.zip").read_bytes() == before


def test_an_earlier_releases_results_need_only_be_graded_again(grade, export, tmp_path):
    download = downloads.entries_of("canvas", (ADA, SAM))
    grade(download)
    for path in (tmp_path / "out/staff/records").iterdir():
        record = json.loads(path.read_bytes())
        del record["entries"]
        path.write_text(json.dumps(record))
    assert "run `grader grade` again" in export("canvas", status=2)
    grade(download)
    assert "Wrote 2 feedback pages" in export("canvas")
