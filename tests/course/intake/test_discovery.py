import json
import os

import pytest

from grader.core.errors import InputError
from grader.course.intake.discovery import discover
from grader.submission.items import Refused
from grader.submission.selection import select_program
from tests.downloads import (
    ADA,
    CLASS,
    JO,
    LAYOUTS,
    MING,
    MINIMAX,
    SAM,
    TEAM,
    download,
    entries_of,
    id_in,
    lms_of,
    quick_assignment,
    write_files,
    zipped_bytes,
)
from tests.lms.commands import grade, run
from tests.support import RIGHT_SEARCH, suite_of


def found(path, **options):
    submissions = discover(path, expected_files=["search.py"], **options)
    by_id = {each.student.id: each for each in submissions}
    assert len(by_id) == len(submissions)
    return by_id


def found_in(folder, files):
    return found(write_files(folder / "d", files))


def graded_text(submission):
    return select_program(suite_of(), submission.load()).files["search.py"].decode()


def work(mark):
    return f"# {mark}\n{MINIMAX}"


@pytest.mark.parametrize("zipped", [False, True])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_everyone_gets_their_own_latest_work(layout, zipped, tmp_path):
    submissions = found(download(layout, tmp_path, zipped=zipped))
    assert submissions.keys() == {id_in(layout, person) for person in CLASS}
    for person in CLASS:
        submission = submissions[id_in(layout, person)]
        assert graded_text(submission).startswith(f"# Invented work of {person.login}\n")
        assert (submission.student.lms, submission.warnings) == (lms_of(layout), ())


@pytest.mark.parametrize("zipped", [False, True])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_download_of_one_students_late_work_gives_the_same_student(layout, zipped, tmp_path):
    whole = found(download(layout, tmp_path, zipped=zipped))
    for person in (MING, JO):
        late = found(download(layout, tmp_path, [person], zipped=zipped, name=f"b{person.number}"))
        assert [each.student for each in late.values()] == [whole[id_in(layout, person)].student]


@pytest.mark.parametrize(
    ("layout", "name", "time", "late"),
    [
        ("canvas", "李明", None, True),
        ("moodle", "明 李", None, None),
        ("blackboard", "明 李", "2026-03-04T21:05:00-05:00", None),
        ("brightspace-folders", "明 李", "2026-03-04T21:05:00", None),
        ("gradescope", "明 李", "2026-03-04T21:05:00-05:00", None),
        ("git", "", None, None),
    ],
)
def test_names_and_times_come_from_the_download_alone(layout, name, time, late, tmp_path):
    student = found(download(layout, tmp_path))[id_in(layout, MING)].student
    assert (student.name, student.submitted_at, student.late) == (name, time, late)


@pytest.mark.parametrize("layout", ["canvas", "blackboard", "gradescope", "plain"])
def test_a_download_is_found_inside_a_wrapper(layout, tmp_path):
    entries = {f"week 3/{name}": data for name, data in entries_of(layout).items()}
    write_files(tmp_path, {"a.zip": zipped_bytes({**entries, "__MACOSX/week 3/._a": ""})})
    write_files(tmp_path, {"b/submissions.zip": zipped_bytes(entries_of(layout))})
    for path in (tmp_path / "a.zip", tmp_path / "b"):
        assert found(path).keys() == {id_in(layout, person) for person in CLASS}


def test_a_lone_students_folders_are_not_taken_for_a_class(tmp_path):
    (only,) = found_in(tmp_path, {f"ada/{v}/search.py": work(v) for v in ("v1", "v2")}).values()
    assert only.student.id == "ada"
    assert "If it is a whole class" in only.warnings[0]


def test_a_plain_class_has_a_folder_zip_or_file_for_each(tmp_path):
    files = ["ada/search.py", "Ada/search.py", "bo.li.py", "bo.li.pdf", "cy.ipynb", "di.py.txt"]
    files += ["ed.zip", "fay.pdf", "gil.tar.gz", "علي.py", "e\u0301va.py"]
    others = [
        "README.md",
        "roster.csv",
        ".DS_Store",
        "results/first/results.json",
        "venv/pyvenv.cfg",
    ]
    folder = write_files(tmp_path, dict.fromkeys(files + others, "x"))
    (folder / "hal").mkdir()
    submissions = found(folder, ignore=[folder / "results/first"])
    expected = {"ada", "bo.li", "cy", "di", "ed", "fay", "gil", "hal", "علي", "éva"}
    assert submissions.keys() == expected | ({"Ada"} & set(os.listdir(folder)))
    assert submissions["bo.li"].load() == {"bo.li.py": b"x"}
    with pytest.raises(Refused, match=r"only `fay\.pdf`"):
        submissions["fay"].load()


def test_two_entries_with_one_id_are_neither_merged_nor_guessed(tmp_path):
    (ada,) = found_in(tmp_path, {"ada/search.py": work(1), "ada.py": work(2)}).values()
    with pytest.raises(Refused, match=r"`ada` and `ada\.py` have the same id"):
        ada.load()


def test_a_zip_beside_its_own_unpacked_folder_is_graded(tmp_path):
    files = {"ada/search.py": work(1), "ada.zip": zipped_bytes({"search.py": work(1)})}
    (ada,) = found_in(tmp_path, files).values()
    assert graded_text(ada) == work(1)
    assert "share the id" in ada.warnings[0]


def test_a_path_in_a_class_zip_cannot_reach_a_classmate(tmp_path):
    entries = {"ada/search.py": work("ada"), "eve/../ada/search.py": work("eve")}
    submissions = found(write_files(tmp_path, {"a.zip": zipped_bytes(entries)}) / "a.zip")
    assert {key: graded_text(each) for key, each in submissions.items()} == {
        key: work(key) for key in ("ada", "eve")
    }


@pytest.mark.skipif(os.name != "posix", reason="needs links")
def test_a_link_to_a_classmate_is_refused(tmp_path):
    write_files(tmp_path, {"ada/search.py": work(1)})
    (tmp_path / "eve").symlink_to(tmp_path / "ada")
    with pytest.raises(Refused, match="symbolic link"):
        found(tmp_path)["eve"].load()


def test_nothing_is_read_until_it_is_loaded(tmp_path):
    submissions = found_in(tmp_path, {"ada.py": "a", "bo.py": "b"})
    (tmp_path / "d/ada.py").unlink()
    with pytest.raises(Refused, match="cannot be read"):
        submissions["ada"].load()
    assert submissions["bo"].load() == {"bo.py": b"b"}


@pytest.mark.parametrize(
    ("name", "student_id", "file", "late"),
    [
        ("team_7_4021_99310_search.py", "4021", "search.py", False),
        ("team_700_LATE_4021_99310_search.py", "4021", "search.py", True),
        ("ada_4021_99310_20260302_hw.py", "4021", "20260302_hw.py", False),
        ("ada_4021_99310_x_LATE_4022_99311_hw.py", "4021", "x_LATE_4022_99311_hw.py", False),
        ("ada_4021_99310_a_1_assignsubmission_file_b.py", "4021", None, False),
        ("ada_late_4021_99310_search-7.py", "4021", "search.py", True),
        ("ada_4021_99310_part-2.py", "4021", "part-2.py", False),
        ("कुमारप्रिया_4021_99310_search.py", "4021", "search.py", False),
        ("LATE_anon_Ab3dE_99310_search.py", "anon_Ab3dE", "search.py", True),
    ],
)
def test_canvas_names_that_are_hard_to_split(name, student_id, file, late, tmp_path):
    submissions = found_in(tmp_path, {name: "x", "leesam_4022_99400_search.py": "y"})
    assert submissions.keys() == {student_id, "4022"}
    assert submissions[student_id].student.late is late
    assert list(submissions[student_id].load()) == [file or name.split("_", 3)[3]]


def test_a_canvas_name_that_stays_in_doubt_is_flagged(tmp_path):
    (only,) = found_in(tmp_path, {"team_700_4021_99310_search.py": "x"}).values()
    assert "could be user 4021's" in only.warnings[0]


def test_canvas_keeps_the_later_of_two_uploads_and_says_so(tmp_path):
    files = {"ada_4021_99310_search.py": work("old"), "ada_4021_100020_search-1.py": work("new")}
    (ada,) = found_in(tmp_path, files).values()
    assert graded_text(ada) == work("new")
    assert "more than once" in ada.warnings[0]


def test_online_text_and_strays_are_listed_not_lost(tmp_path):
    files = {"ada_4021_text.html": "<p>", "bo_4022_99311_search.py": "x", "emailed.py": "x"}
    submissions = found_in(tmp_path, files)
    assert "not named like the rest of this Canvas" in submissions["emailed"].warnings[0]
    with pytest.raises(Refused, match=r"only `text\.html`"):
        submissions["4021"].load()


@pytest.mark.parametrize(
    "form", ["{}_2026_12_25.py", "cs_188_2026_{}.py", "a_{}_2026-03-02-10-00-00_b.py"]
)
def test_ordinary_names_are_not_taken_for_an_lms(form, tmp_path):
    names = [form.format(name) for name in ("ada", "bo", "cy")]
    assert found_in(tmp_path, dict.fromkeys(names, "x")).keys() == {name[:-3] for name in names}


def test_moodle_online_text_default_group_and_blind_marking(tmp_path):
    files = {
        "Participant_731_assignsubmission_file/src/search.py": work(1),
        "Participant_731_assignsubmission_onlinetext/onlinetext.html": "<p>",
    }
    (only,) = found_in(tmp_path / "a", files).values()
    assert (only.student.id, only.student.name, graded_text(only)) == ("731", "", work(1))
    files = {"Default group_assignsubmission_file/search.py": "x"}
    assert found_in(tmp_path / "b", files).keys() == {"Default group"}


def test_one_moodle_number_with_two_names_is_refused(tmp_path):
    files = {f"{name}_731_assignsubmission_file/search.py": work(name) for name in ("Ada", "Bo")}
    with pytest.raises(Refused, match="same id"):
        found_in(tmp_path, files)["731"].load()


def test_blackboard_trusts_a_translated_sidecar_but_not_a_comment(tmp_path):
    ada, bo = (f"Zoeken_{name}_poging_2026-03-02-21-05-11" for name in ("a_n", "bo"))
    sidecar = (
        "Naam: Ada (Addy) Núñez (a_n)\r\nOpdracht: Zoeken\r\nDatum: maandag 2 maart 2026 CET\r\n"
        f"Opmerkingen:\r\nBestanden:\r\n\tNaam: evil.py\r\n\tBestand: {bo}_search.py\r\n\r\n"
        "Bestanden:\r\n\tOorspronkelijk: zoeken (2).py\r\n\tBestand: 3f9a.py\r\n"
    )
    files = {f"{ada}.txt": sidecar, "3f9a.py": "ada", f"{bo}_search.py": "bo"}
    submissions = found_in(tmp_path, files)
    student = submissions["a_n"].student
    assert (student.name, student.submitted_at) == ("Ada (Addy) Núñez", "2026-03-02T21:05:11")
    assert submissions["a_n"].load() == {"zoeken (2).py": b"ada"}
    assert submissions["bo"].load() == {"search.py": b"bo"}


def test_blackboard_without_sidecars(tmp_path):
    entries = {n: data for n, data in entries_of("blackboard").items() if not n.endswith(".txt")}
    submissions = found_in(tmp_path, entries)
    assert submissions.keys() == {person.login for person in CLASS}
    assert all("No text file" in each.warnings[0] for each in submissions.values())


@pytest.mark.parametrize(
    ("date", "time"),
    [
        ("2 March 2026 905 PM", "2026-03-02T21:05:00"),
        ("Mar 2, 2026 1205 AM", "2026-03-02T00:05:00"),
        ("Mar 2, 2026 9_05\u202fPM", "2026-03-02T21:05:00"),
        ("02 March 2026 2105", "2026-03-02T21:05:00"),
        ("Sept. 2, 2026 9:05 p.m.", "2026-09-02T21:05:00"),
        ("2 mars 2026 21h05", None),
    ],
)
def test_brightspace_dates(date, time, tmp_path):
    (only,) = found_in(tmp_path, {f"5120-8841 - Ada - Lee - {date} - a - b.py": "x"}).values()
    assert (only.student.name, only.student.submitted_at) == ("Ada - Lee", time)
    assert only.load() == {"a - b.py": b"x"}


def test_attempts_that_cannot_be_ordered_are_not_guessed(tmp_path):
    files = {f"5120-8841 - Ada - {day} mars 2026 21h05 - search.py": work(day) for day in (9, 10)}
    with pytest.raises(Refused, match="cannot be put in order"):
        found_in(tmp_path, files)["5120"].load()


def test_a_later_report_replaces_no_code_and_a_forgotten_helper_is_flagged(tmp_path):
    attempts = [(1, "search.py"), (1, "helper.py"), (2, "search.py"), (3, "report.pdf")]
    files = {f"5120-8841 - Ada - Mar {d}, 2026 905 PM/{file}": work(d) for d, file in attempts}
    (ada,) = found_in(tmp_path, files).values()
    assert (graded_text(ada), ada.student.submitted_at) == (work(2), "2026-03-02T21:05:00")
    assert "holds no code" in ada.warnings[0]
    assert "`helper.py`" in ada.warnings[1]


def test_a_gradescope_group_lists_its_members(tmp_path):
    (team,) = [
        e
        for e in found(download("gradescope", tmp_path, groups=True)).values()
        if e.student.members
    ]
    assert [(each.email, each.sis_id) for each in team.student.members] == [
        (person.email, person.sis_id) for person in TEAM
    ]


def test_gradescope_metadata_in_its_other_forms(tmp_path):
    folders = {f"submission_{number}/search.py": "x" for number in (1, 2)}
    metadata = (
        "submission_1:\n  :submitters:\n  - {':name': No, ':sid': 0071, ':email': null}\n"
        "  :history: [&t 2026-03-02 21:05:00.5 Z]\n  :created_at: !ruby/object:Time {utc: *t}\n"
    )
    submissions = found_in(tmp_path / "a", {**folders, "submission_metadata.yml": metadata})
    student = submissions["0071"].student
    assert (student.name, student.submitted_at) == ("No", "2026-03-02T21:05:00+00:00")
    assert "does not say whose" in submissions["submission_2"].warnings[0]
    table = "First Name,Last Name,Email,Submission ID,Submission Time\n"
    table += "A,B,a@b.edu,2,2026-03-02 21:05:00 -0800"
    student = found_in(tmp_path / "b", {**folders, "submission_metadata.csv": table})[
        "a@b.edu"
    ].student
    assert (student.name, student.submitted_at) == ("A B", "2026-03-02T21:05:00-08:00")


@pytest.mark.parametrize(
    ("files", "path", "message"),
    [
        ({}, "nowhere", "does not exist"),
        ({"d/.DS_Store": "", "d/README.md": ""}, "d", "holds no submissions"),
        ({"a.zip": zipped_bytes({})}, "a.zip", "holds no submissions"),
        ({"a.zip": zipped_bytes({"ada.py": "x"})[:-10]}, "a.zip", "is damaged"),
        ({"a.rar": "Rar!"}, "a.rar", "not a zip"),
        ({"search.py": "x"}, "search.py", "grader check"),
        ({"d/submission_metadata.yml": "a: [", "d/submission_1/a.py": ""}, "d", "is damaged"),
    ],
)
def test_a_bad_download_is_an_input_error(files, path, message, tmp_path):
    with pytest.raises(InputError, match=message):
        discover(write_files(tmp_path, files) / path)


@pytest.mark.parametrize("name", ["nowhere", "empty"])
@pytest.mark.parametrize("command", ["grade", "check"])
def test_a_bad_path_gives_one_message_and_writes_nothing(command, name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "empty").mkdir()
    done = run(command, "game-search", name, "--out", "out")
    assert (done.status, done.err.count("\n")) == (2, 1)
    assert done.err.startswith(f"error: {name}")
    assert not (tmp_path / "out").exists()


def test_namesakes_stay_apart_and_one_refusal_costs_nobody_else(tmp_path):
    entries = entries_of("moodle", [ADA, SAM, CLASS[2], MING])
    entries["Eve_9_assignsubmission_file/search.py"] = RIGHT_SEARCH + "#" * (5 << 20)
    write_files(tmp_path, {"a.zip": zipped_bytes(entries)})
    done = grade(quick_assignment(tmp_path), tmp_path / "a.zip", "--out", tmp_path / "out")
    assert "past the limit" in done.out
    rows = json.loads((tmp_path / "out/results.json").read_bytes())["submissions"]
    scores = {row["id"]: row["score"] for row in rows}
    assert scores == {"731": 100, "732": 70, "733": 60, "735": 40, "9": None}
    page = next(row["feedback"] for row in rows if row["id"] == "735")
    assert MING.name in (tmp_path / "out" / page).read_text(encoding="utf-8")
