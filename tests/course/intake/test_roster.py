import pytest

from grader.core.errors import InputError
from grader.course.intake.discovery import discover
from grader.course.intake.roster import read_roster
from grader.submission.items import Refused
from tests.downloads import (
    ADA,
    CLASS,
    LAYOUTS,
    MING,
    NOOR,
    OTHER_SAM,
    SAM,
    TEAM,
    download,
    id_in,
    roster,
    write_files,
)
from tests.support import workbook


def found(path, table):
    if isinstance(table, str):
        table = write_files(path.parent, {"class.csv": table}) / "class.csv"
    submissions = discover(path, table, expected_files=["search.py"])
    by_id = {each.student.id: each for each in submissions}
    assert len(by_id) == len(submissions)
    return by_id


def absent(submissions):
    return [key for key, each in submissions.items() if each.absent]


BRIGHTSPACE_ROSTER = "OrgDefinedId,Last Name,First Name\n" + "".join(
    f"#{person.sis_id},{person.last},{person.first}\n" for person in (*CLASS, NOOR)
)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_roster_adds_details_and_shows_who_handed_in_nothing(layout, tmp_path):
    submissions = found(download(layout, tmp_path), roster(layout, tmp_path))
    assert {key: each.student.sis_id for key, each in submissions.items()} == {
        id_in(layout, person): person.sis_id for person in (*CLASS, NOOR)
    }
    assert absent(submissions) == [id_in(layout, NOOR)]
    assert not any(each.warnings for each in submissions.values())
    with pytest.raises(Refused, match="nothing was handed in"):
        submissions[id_in(layout, NOOR)].load()


@pytest.mark.parametrize("layout", LAYOUTS)
def test_absences_from_a_late_download_have_the_ids_of_the_first(layout, tmp_path):
    late = found(download(layout, tmp_path, [MING]), roster(layout, tmp_path))
    assert late.keys() == {id_in(layout, person) for person in (*CLASS, NOOR)}


@pytest.mark.parametrize("layout", ["canvas", "moodle", "gradescope", "git"])
def test_a_group_has_its_members_and_none_of_them_is_absent(layout, tmp_path):
    table = roster(layout, tmp_path, groups=True)
    submissions = found(download(layout, tmp_path, groups=True), table)
    (team,) = [each.student for each in submissions.values() if each.student.members]
    assert [(each.id, each.sis_id) for each in team.members] == [
        (id_in(layout, person), person.sis_id) for person in TEAM
    ]
    assert absent(submissions) == [id_in(layout, NOOR)]


def test_a_groups_number_is_not_taken_for_a_participants(tmp_path):
    path = write_files(tmp_path / "d", {"Blue_731_assignsubmission_file/search.py": "x"})
    submissions = found(path, roster("moodle", tmp_path, [ADA]))
    assert submissions["731"].student.email == ""
    assert "If this is a group" in submissions["731"].warnings[0]
    assert absent(submissions) == [ADA.sis_id]


def test_brightspace_is_matched_by_name_but_never_between_namesakes(tmp_path):
    submissions = found(download("brightspace", tmp_path), BRIGHTSPACE_ROSTER)
    for person in CLASS:
        submission = submissions[person.brightspace_id]
        doubted = person in (SAM, OTHER_SAM)
        assert submission.student.sis_id == ("" if doubted else person.sis_id)
        assert any("line 3 or 4 of the roster" in each for each in submission.warnings) == doubted
    assert absent(submissions) == [NOOR.sis_id]


def test_two_namesakes_do_not_share_the_one_row(tmp_path):
    path = download("brightspace", tmp_path, [SAM, OTHER_SAM])
    assert [each.student.email for each in found(path, "name,email\nSam Lee,s@x").values()] == [
        "",
        "",
    ]


def test_a_github_account_is_not_a_classmates_campus_login(tmp_path):
    table = "name,login,github\nSam Lee,sam,slee\nSue Lee,slee,sue-codes\nAda,anunez,ada-n\n"
    submissions = found(download("git", tmp_path, [SAM, ADA]), table)
    assert submissions["game-search-slee"].student.name == "Sam Lee"
    assert submissions["game-search-anunez"].warnings == ("Not on the roster.",)


def test_clones_in_any_folder_are_matched_by_their_endings(tmp_path):
    clones = {f"hw-3-{login}/.git/HEAD": "" for login in ("ada-lee", "bo", "cy", "lee")}
    table = '"identifier","github_username","name"\n"Bo B","bo",""\n"c@x","Cy"\n"7","lee"\n"8",""'
    submissions = found(write_files(tmp_path / "repos", clones), table)
    details = {
        k: (e.student.name, e.student.email, e.student.sis_id) for k, e in submissions.items()
    }
    assert details == {
        "hw-3-ada-lee": ("", "", ""),
        "hw-3-bo": ("Bo B", "", ""),
        "hw-3-cy": ("", "c@x", ""),
        "hw-3-lee": ("", "", "7"),
        "8": ("", "", "8"),
    }


def test_plain_folders_match_any_identifier_or_the_name(tmp_path):
    path = write_files(tmp_path / "d", dict.fromkeys(["ada.py", "71.py", "Lee_Cy.py"], "x"))
    table = "Name;E-mail;Student ID\nAda N;Ada@x.edu;1\nBo B;b@x.edu;0071\nCý Lee;c@x.edu;3\n"
    names = {key: each.student.name for key, each in found(path, table).items()}
    assert names == {"ada": "Ada N", "71": "Bo B", "Lee_Cy": "Cý Lee"}


def test_a_moodle_worksheet_gives_times(tmp_path):
    table = (
        "Identifier,Full name,Status,Last modified (submission)\n"
        'Participant 731,Ada Núñez,Submitted - 2 hours late,"Monday, 2 March 2026, 9:05 PM"\n'
        "Participant 732,Sam Lee,No submission,-\n"
    )
    student = found(download("moodle", tmp_path, [ADA]), table)["731"].student
    assert (student.submitted_at, student.late) == ("2026-03-02T21:05:00", True)


WORKSHEETS = {
    "de": (
        "ID;Vollständiger Name;E-Mail-Adresse;Status;Gruppe;Zuletzt geändert (Abgabe)",
        "Teilnehmer/in{};Zur Bewertung abgegeben - 2 Stunden zu spät;Montag, 2. März 2026, 21:05",
    ),
    "fr": (
        "Identifiant;Nom complet;Adresse de courriel;Statut;Groupe;"
        "Dernière modification (travail remis)",
        "Participant {};Remis - En retard de 2 heures;lundi 2 mars 2026, 21:05",
    ),
    "es": (
        "Identificador;Nombre completo;Dirección de correo;Estado;Grupo;"
        "Última modificación (entrega)",
        "Participante{};Enviado - 2 horas después;lunes, 2 de marzo de 2026, 21:05",
    ),
    "pt": (
        "Identificador;Nome completo;E-mail;Estado;Grupo;Última atualização (submissão)",
        "Participante {};Submetido - '2 horas' atrasado;segunda, 2 de março de 2026 às 21:05",
    ),
    "it": (
        "Identificativo;Nome;Indirizzo email;Stato;Gruppo;Ultima modifica (consegna)",
        "Partecipante{};Consegnato - 2 ore in ritardo;lunedì, 2 marzo 2026, 21:05",
    ),
}


@pytest.mark.parametrize("language", WORKSHEETS)
def test_a_worksheet_is_a_roster_in_each_language_that_the_export_knows(language, tmp_path):
    header, row = WORKSHEETS[language]
    identifier, status, time = row.format(731).split(";")
    table = f"{header}\n{identifier};Ada Núñez;ada@x.edu;{status};Red;{time}\n"
    (ada,) = read_roster(write_files(tmp_path, {"r.csv": table}) / "r.csv")
    assert (ada.id, ada.name, ada.email, ada.group) == ("731", "Ada Núñez", "ada@x.edu", "Red")
    assert (ada.submitted_at, ada.late) == ("2026-03-02T21:05:00", True)


def test_a_workbook_is_a_roster(tmp_path):
    content = workbook({"Class": [["ID", "Name"], [4021, "Иван Петров"]]})
    (only,) = read_roster(write_files(tmp_path, {"r.xlsx": content}) / "r.xlsx")
    assert (only.id, only.name) == ("4021", "Иван Петров")


def test_an_anonymous_download_marks_nobody_absent(tmp_path):
    path = write_files(tmp_path / "d", {"anon_Ab3dE_99310_search.py": "x"})
    (only,) = found(path, roster("canvas", tmp_path)).values()
    assert "roster was not used" in only.warnings[0]


def test_only_students_are_read_and_each_once(tmp_path):
    table = (
        "Fall term\nStudent,ID,Section,Role\n,,Manual Posting\n    Points Possible,,\n"
        '"Lee, Sam",1,A,Student\n"Lee, Sam",1,B,Student\n\nStudent,ID,Section,Role\n'
        '"Lee, Sam",2,A,\nPat Staff,3,A,TA\n"Student, Test",4,A,\n'
    )
    path = write_files(tmp_path, {"r.csv": table.encode("utf-16")}) / "r.csv"
    assert [(each.id, each.name) for each in read_roster(path)] == [
        ("1", "Lee, Sam"),
        ("2", "Lee, Sam"),
    ]


@pytest.mark.parametrize("cell", ["4021.0", '"4021,00"', "#4021", "'4021", '"=""4021"""', " 4021 "])
def test_an_id_as_a_spreadsheet_saves_it(cell, tmp_path):
    (only,) = read_roster(write_files(tmp_path, {"r.csv": f"id,name\n{cell},Ada\n"}) / "r.csv")
    assert only.id == "4021"


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("colour,size\nred,1\n", "no header row with a column such as"),
        ("name,email\n", "lists no students"),
        ("name,email\nLee, Sam,s@x\n", "line 2"),
        ("name,sid\nSam,1.23E+11\n", "line 2: a spreadsheet has rounded"),
    ],
)
def test_a_bad_roster_names_the_cause(table, message, tmp_path):
    with pytest.raises(InputError, match=message):
        found(download("plain", tmp_path), table)


def test_an_id_of_zero_is_matched_like_any_other(tmp_path):
    folder = write_files(tmp_path / "class", {f"{each}/search.py": "x = 1" for each in ("0", "1")})
    submissions = found(folder, "id,name\n000,Zero Invented\n001,One Invented\n")
    assert absent(submissions) == []
    assert {each.student.name for each in submissions.values()} == {"One Invented", "Zero Invented"}
