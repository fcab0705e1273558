import codecs
import csv
from dataclasses import replace

import pytest

from grader.core.errors import InputError
from grader.core.results import Adjustment
from grader.lms import blackboard, brightspace, exporting, moodle
from grader.lms.canvas import exports as canvas
from grader.lms.gradebooks import Choices, write_upload
from tests.downloads import ADA, SAM
from tests.lms.gradebooks import ABOUT, LMSES, entry, gradebook, penalised, uploaded

CANVAS = "Student,ID,Section,Game search (812)\n    Points Possible,,,25.00\n"
MODULES = {"canvas": canvas, "moodle": moodle, "blackboard": blackboard, "brightspace": brightspace}
ADA_90 = [entry("ada", 90, sis_id=ADA.sis_id)]


def export(lms, path, entries, **choices):
    book = MODULES[lms].read_gradebook(path)
    out = path.with_name("upload.csv")
    return write_upload(ABOUT, entries, book, Choices(**choices), out), out


@pytest.fixture
def typed(tmp_path):
    def run(lms, text, entries, **choices):
        (tmp_path / "export.csv").write_text(text, encoding="utf-8", newline="")
        summary, out = export(lms, tmp_path / "export.csv", entries, **choices)
        return summary, out.read_text(encoding="utf-8").splitlines()

    return run


@pytest.mark.parametrize(
    ("lms", "expected"),
    {
        "canvas": "Student,ID,SIS User ID,SIS Login ID,Section,HW 3: Game search (812)\r\n"
        '    Points Possible,,,,,25.00\r\n"Núñez, Ada",4021,00901,anunez,A,22.5\r\n',
        "moodle": "Identifier,Full name,ID number,Email address,Grade,Last modified (grade)\r\n"
        "Participant 731,Ada Núñez,00901,anunez@example.edu,22.5,-\r\n",
        "blackboard": "Last Name,First Name,Username,Student ID,"
        "Game search [Total Pts: 25 Score] |48213\r\nNúñez,Ada,anunez,00901,22.5\r\n",
        "brightspace": "OrgDefinedId,Username,Last Name,First Name,Email,Game search Points Grade "
        "<Numeric MaxPoints:25 Weight:10>,End-of-Line Indicator\r\n"
        "#00901,#anunez,Núñez,Ada,anunez@example.edu,22.5,#\r\n",
    }.items(),
    ids=LMSES,
)
def test_an_upload_has_identities_one_column_and_only_graded_rows(lms, expected, tmp_path):
    summary, out = export(lms, gradebook(lms, tmp_path), ADA_90)
    assert out.read_bytes().decode() == expected
    assert len(summary.lists[exporting.ABSENT]) == 6
    assert exporting.CHANGED not in summary.lists


@pytest.mark.parametrize("lms", LMSES)
@pytest.mark.parametrize(
    ("encoding", "delimiter", "mark"),
    [("utf-16", "\t", codecs.BOM_UTF16), ("utf-8-sig", ";", codecs.BOM_UTF8), ("cp1252", ",", b"")],
)
def test_the_encoding_delimiter_and_quoting_are_kept(lms, encoding, delimiter, mark, tmp_path):
    style = {"delimiter": delimiter, "quoting": csv.QUOTE_ALL}
    _, out = export(lms, gradebook(lms, tmp_path, [ADA, SAM], encoding, **style), ADA_90)
    assert out.read_bytes().startswith(mark + b'"')
    last = out.read_bytes().decode(encoding).splitlines()[-1]
    assert "Núñez" in last
    assert f'{delimiter}"22.5"' in last


def test_everyone_who_is_left_out_or_changed_is_listed(typed):
    rows = ["Same,1,A,20.00", "Moved,2,A,12.00", "Excused,3,A,EX", "Missing,4,A,5.00"]
    rows += ["Fault,5,A,", "Absent,6,A,9.00", "Other section,7,B,N/A", "Letter,8,A,B+"]
    entries = [entry(id, lms="canvas") for id in "123789"]
    entries += [entry("4", None, "missing", lms="canvas"), entry("5", None, "error", lms="canvas")]
    summary, lines = typed("canvas", CANVAS + "\n".join(rows), entries)
    assert lines[2:] == ["Same,1,A,20", "Moved,2,A,20", "Letter,8,A,20"]
    assert summary.lists == {
        exporting.CHANGED: ["Moved (2): 12.00 -> 20", "Letter (8): B+ -> 20"],
        exporting.LEFT_ALONE: [
            "Excused (3): excused in the gradebook",
            "Other section (7): not assigned this work",
        ],
        exporting.UNGRADED: [
            "Missing (4): no search.py",
            "Fault (5): the grader failed; grade again",
        ],
        exporting.UNMATCHED: ["9: has no id that the gradebook has"],
        exporting.ABSENT: ["Absent (6)"],
    }


def test_the_score_after_adjustment_is_exported_and_zero_is_a_score(typed):
    overridden = replace(entry("1", None, "missing", lms="canvas"), score=50)
    penalised = replace(entry("2", 10, lms="canvas"), score=0, adjustment=Adjustment(10, -10))
    _, lines = typed("canvas", CANVAS + "A,1,A,\nB,2,A,", [overridden, penalised])
    assert lines[2:] == ["A,1,A,12.5", "B,2,A,0"]


@pytest.mark.parametrize(
    ("maximum", "score", "cell"),
    [("25", 90.5, "22.63"), ('"1,000.00"', 100, "1000"), ("7.5", 33.33, "2.5"), ("1", 0.5, "0.01")],
)
def test_scores_are_scaled_and_halves_round_up(typed, maximum, score, cell):
    text = CANVAS.replace("25.00", maximum) + "A,1,A,"
    assert typed("canvas", text, [entry("1", score, lms="canvas")])[1][-1] == f"A,1,A,{cell}"


def test_a_german_worksheet_keeps_its_words_and_decimal_comma(typed):
    text = (
        "ID,Vollständiger Name,Bewertung,Bestwertung,Bewertung kann geändert werden,"
        "Zuletzt geändert (Bewertung)\n"
        'Teilnehmer/in731,Ada,"22,50","25,00",Ja,-\nTeilnehmer/in732,Sam,,"25,00",Nein,-\n'
        'Teilnehmer/in733,Jo,,"25,00",Ja,-\n'
    )
    scores = {"731": 90, "732": 90, "733": 110}
    summary, lines = typed("moodle", text, [entry(*each, lms="moodle") for each in scores.items()])
    assert lines[:2] == [
        "ID,Vollständiger Name,Bewertung,Zuletzt geändert (Bewertung)",
        'Teilnehmer/in731,Ada,"22,5",-',
    ]
    assert summary.lists[exporting.LEFT_ALONE] == ["Sam (732): the grade is locked"]
    assert summary.lists["Above the maximum; Moodle skips them"] == ["Jo (733): 27,5"]
    assert exporting.CHANGED not in summary.lists


def canvas_with(*titles):
    headings = ",".join(f"{title} ({800 + place})" for place, title in enumerate(titles))
    return f"Student,ID,Section,{headings}\nPoints Possible,,{',10' * len(titles)}\nA,1,A"


@pytest.mark.parametrize(
    ("titles", "wanted", "chosen"),
    [
        (["Anything"], None, "Anything (800)"),
        (["Game search quiz", "game_search"], None, "game_search (801)"),
        (["Lab 1", "Project #2 - Game Search"], None, "Project #2 - Game Search (801)"),
        (["Game search", "Quiz"], "quiz", "Quiz (801)"),
        (["Lab 1.1", "Lab 11"], "Lab 11", "Lab 11 (801)"),
        (["Quiz", "Quiz"], "Quiz (801)", "Quiz (801)"),
        (["Quiz", "Quiz"], "800", "Quiz (800)"),
    ],
)
def test_the_column_is_found(typed, titles, wanted, chosen):
    _, lines = typed("canvas", canvas_with(*titles), [entry("1", lms="canvas")], column=wanted)
    assert lines[0] == f"Student,ID,Section,{chosen}"


@pytest.mark.parametrize(
    ("lms", "text", "choices", "message"),
    [
        ("canvas", canvas_with("Game search quiz", "Lab"), {}, r"--column one of .*`Lab \(801\)`"),
        ("canvas", canvas_with("Game search", "HW 2 Game search"), {}, "several columns"),
        ("canvas", canvas_with("Quiz"), {"column": "Section"}, "no column named `Section`"),
        ("canvas", canvas_with("Final Grade essay"), {}, "takes for a total"),
        ("canvas", canvas_with("Quiz"), {"id_column": "Badge"}, "no column `Badge`"),
        ("canvas", "Student,ID,Section,Current Score\nA,1,A,", {}, "create the assignment"),
        ("canvas", CANVAS.replace("25.00", "0.00") + "A,1,A,", {}, "`0.00` as the max.*--out-of"),
        ("canvas", CANVAS + "Lee, Sam,1,A,5", {}, "line 3"),
        ("canvas", CANVAS, {}, "no row with a student's id"),
        ("canvas", CANVAS + "A,2,A,", {}, "no submission matches"),
        ("canvas", "Username,Search |1\na,", {}, "Grades > Export"),
        ("moodle", "Identifier,Grade\nParticipant 1,", {}, r"Last modified \(grade\)"),
        ("moodle", "Identifier,Grade,Scale,Last modified (grade)\nParticipant 1,,,", {}, "scale"),
        ("blackboard", "Username,A [Total Pts: 25 Percentage] |1\na,", {}, "primary display"),
        ("brightspace", "Username,Search Points Grade\n#a,", {}, "no maximum.*--out-of"),
    ],
)
def test_what_cannot_be_used_is_refused_with_its_fix(typed, tmp_path, lms, text, choices, message):
    with pytest.raises(InputError, match=message):
        typed(lms, text, [entry("1", lms="canvas")], **choices)
    assert not (tmp_path / "upload.csv").exists()


def test_brightspace_gets_its_final_column_and_a_stated_maximum(typed):
    text = "Grades, spring\n\nUsername,Search Points Grade\n#ada,\n"
    _, lines = typed("brightspace", text, [entry("x", login="Ada")], out_of=5)
    assert lines == ["Username,Search Points Grade,End-of-Line Indicator", "#ada,4,#"]


def test_an_id_that_a_script_saved_as_a_float_still_matches(typed):
    _, lines = typed("canvas", CANVAS + "A,4021.0,A,", [entry("4021", lms="canvas")])
    assert lines[-1] == "A,4021.0,A,20"


def test_an_added_column_can_hold_the_ids(typed):
    text = "Username,Search Points Grade <Numeric MaxPoints:10>,End-of-Line Indicator,D2L\n"
    text += "#5121,,#,5120\n#sam,,#,5121"
    _, lines = typed("brightspace", text, [entry("5121", lms="brightspace")], id_column="d2l")
    assert lines[1:] == ["#sam,8,#"]


def test_names_stay_text_in_a_spreadsheet_and_a_terminal(typed):
    text = CANVAS + "=SUM(A1),1,A,\n\x1b[2JEve,2,A,"
    summary, lines = typed("canvas", text, [entry("1", lms="canvas")])
    assert lines[-1] == "'=SUM(A1),1,A,20"
    assert "\\x1b[2JEve" in str(summary)


def test_only_an_earlier_upload_is_replaced(tmp_path):
    path = gradebook("canvas", tmp_path)
    export("canvas", path, ADA_90)
    _, out = export("canvas", path, [entry("ada", 100, sis_id=ADA.sis_id)])
    assert uploaded("canvas", out) == {ADA.sis_id: 25}
    out.write_bytes(path.read_bytes())
    with pytest.raises(InputError, match="not an earlier export"):
        export("canvas", path, ADA_90)
    assert out.read_bytes() == path.read_bytes()


@pytest.mark.parametrize("lms", LMSES)
def test_whoever_canvas_may_charge_again_for_lateness_is_listed(lms, tmp_path):
    entries = [penalised(ADA_90[0]), entry("sam", 70, sis_id=SAM.sis_id)]
    summary, out = export(lms, gradebook(lms, tmp_path), entries)
    assert uploaded(lms, out) == {ADA.sis_id: 20, SAM.sis_id: 17.5}
    warned = [lines for heading, lines in summary.lists.items() if "late policy" in heading]
    assert warned == ([["Núñez, Ada (4021)"]] if lms == "canvas" else [])
