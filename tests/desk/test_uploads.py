"""Whatever a student hands in, and whenever, reaches the marker."""

import base64
import io
import json
import re

import pytest
from PIL import Image

from grader.course.intake import documents
from tests.course.store.course import Course
from tests.desk.conftest import Staff
from tests.downloads import write_files

WRITTEN = '[[tasks]]\nname = "written"\nkind = "manual"\npoints = { q1 = 10 }\n'
LATE = '[late]\ndue = "2026-03-02 23:59"\ntimezone = "UTC"\npenalty_percent_per_day = 10\n'
MARK = "mark/written.q1"


@pytest.fixture
def course(tmp_path):
    course = Course(tmp_path)
    course.configure(WRITTEN + LATE)
    return course


def grade(course, name, files):
    write_files(course.path / name, files)
    return course.grade(name)


def downloads(marker, student):
    marker.open(student)
    addresses = set(re.findall(r'href="([^"]+/files/[^"]+)"', marker.html))
    return {marker.client.get(address).data for address in addresses}


def test_sending_only_the_code_or_only_the_report_leaves_the_marker_with_both(course):
    first = {
        "ada_4021_99310_search.py": "50",
        "ada_4021_99311_answers.txt": "Ada's first",
        "bob_4022_99312_search.py": "60",
        "bob_4022_99313_answers.txt": "Bob's first",
    }
    grade(course, "monday", first)
    sam = Staff(course, "Sam")
    sam.decide("4021", {MARK: "8"})
    sam.decide("4022", {MARK: "3"})
    second = {"ada_4021_99410_search-1.py": "90", "bob_4022_99413_answers-1.txt": "Bob's second"}
    for name, files in (("tuesday", second), ("monday", first)):
        grade(course, name, files)
        assert course.scores == {"4021": 98, "4022": None}
        assert "Ada's first" in sam.open("4021") and "From upload 1 of 2" in sam.open("4021")
        assert "Bob's second" in sam.open("4022") and "Bob's first" not in sam.open("4022")
    assert downloads(sam, "4021") == {b"50", b"90", b"Ada's first"}
    assert downloads(sam, "4022") == {b"60", b"Bob's first", b"Bob's second"}
    assert "Grade 63" in sam.press("4022", "before the work changed")


def test_canvas_s_attachment_ids_order_uploads_whichever_download_is_graded_first(course):
    grade(
        course,
        "tuesday",
        {"ada_LATE_4021_99410_search-1.py": "50", "ada_LATE_4021_99411_a.pdf": "new"},
    )
    grade(course, "monday", {"ada_4021_99310_search.py": "50", "ada_4021_99311_a.pdf": "old"})
    assert course.entries["4021"].student.late and "older upload" in course.attention("4021")
    assert re.search(r"From upload 2 of 2.*new", Staff(course, "Sam").open("4021"))


@pytest.mark.parametrize(
    ("student", "early", "late"),
    [
        ("ada", "hw_ada_attempt_2026-03-01-10-00-00_", "hw_ada_attempt_2026-03-04-10-00-00_"),
        (
            "5120",
            "5120-1 - Ada N - Mar 1, 2026 905 PM - ",
            "5120-1 - Ada N - Mar 4, 2026 905 PM - ",
        ),
    ],
)
def test_every_attempt_in_one_download_is_kept_and_a_late_report_waits(
    course, student, early, late
):
    files = {f"{early}search.py": "50", f"{early}a.txt": "Draft", f"{late}a.txt": "Final"}
    grade(course, "download", files)
    sam = Staff(course, "Sam")
    assert "Final" in sam.decide(student, {MARK: "8"})
    assert downloads(sam, student) == {b"50", b"Draft", b"Final"}
    assert course.entries[student].marking.pending == ("submitted",)
    assert "Grade 58" in sam.press(student, "came in late")


def test_every_file_is_kept_or_listed(course, monkeypatch):
    monkeypatch.setattr(documents, "_MOST_BYTES", 2000)
    figures = {f"ada/fig{n}.png": f"figure {n}" for n in range(70)}
    others = {"ada/deep/report.pdf": "words", "ada/old.tar.gz": "tar", "ada.md": "notes"}
    said = grade(
        course, "d", {"ada/search.py": "50", "ada/scan.pdf": "x" * 3000} | figures | others
    )
    assert "`scan.pdf` is too large" in said
    sam = Staff(course, "Sam")
    kept = {text.encode() for text in ("50", *figures.values(), *others.values())}
    assert downloads(sam, "ada") == kept
    assert "scan.pdf not shown, as it is too large" in sam.open("ada")


def test_an_upload_that_grading_refuses_is_kept_too(course):
    grade(course, "d", {"ada/search.py": "#" * (5 << 20), "ada/report.txt": "My answer"})
    assert course.entries["ada"].result.status == "missing"
    assert "My answer" in Staff(course, "Sam").open("ada")


def test_a_notebook_shows_its_outputs_and_plots(course):
    plot = io.BytesIO()
    Image.new("RGB", (2, 2)).save(plot, "png")
    outputs = [
        {"output_type": "stream", "text": ["Expanded ", "4242\n"]},
        {"output_type": "execute_result", "data": {"text/html": "<b>x</b>", "text/plain": "0.75"}},
        {
            "output_type": "display_data",
            "data": {"image/png": base64.b64encode(plot.getvalue()).decode()},
        },
        {"output_type": "error", "ename": "KeyError", "evalue": "\x1b[31m7"},
    ]
    notebook = {"cells": [{"cell_type": "code", "source": ["plot()"], "outputs": outputs}]}
    grade(course, "d", {"ada/search.py": "50", "ada/report.ipynb": json.dumps(notebook)})
    sam = Staff(course, "Sam")
    assert re.search(r"plot\(\).*Expanded 4242.*0\.75.*KeyError: 7", sam.open("ada"))
    (address,) = re.findall(r'<img src="([^"]+)"', sam.html)
    assert sam.client.get(address).data == plot.getvalue()


def test_a_worksheet_s_time_is_never_given_to_other_files(course):
    """The worksheet is remembered from run to run, so it can be older or newer than a download."""
    course.configure(LATE)
    write_files(course.path, {"d1/Ann_7_assignsubmission_file/search.py": "50"})
    write_files(course.path, {"d2/Ann_7_assignsubmission_file/search.py": "90"})
    for download, day, score in (("d1", 1, 50), ("d2", 1, None), ("d2", 3, 80), ("d1", 3, 80)):
        course.grade(download, details={"7": {"submitted_at": f"2026-03-0{day}T10:00:00"}})
        assert course.scores == {"7": score}
    course.grade("d2", details={"7": {"submitted_at": "2026-03-01T10:00:00"}})
    assert (course.scores, len(course.folder.record("7").history)) == ({"7": 80}, 2)


def test_a_report_that_is_only_sent_again_is_not_late(course):
    grade(course, "d1", {"ada_4021_99310_search.py": "50", "ada_4021_99311_a.pdf": "Mine"})
    Staff(course, "Sam").decide("4021", {MARK: "8"})
    grade(course, "d2", {"ada_LATE_4021_99411_a-1.pdf": "Mine"})
    assert course.scores == {"4021": 58}
