import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.core.results import Student
from grader.lms.matching import Person, match
from tests.lms.gradebooks import entry

ADA = Person("Núñez, Ada", {"canvas": "4021", "sis": "731", "login": "anunez"})
SAM = Person("Lee, Sam", {"canvas": "731", "sis": "4022", "login": "slee@example.edu"})
JO = Person("Jo", {"canvas": "4023", "sis": "903", "login": "jo"})
PEOPLE = [ADA, SAM, JO]


def rows(*entries, people=PEOPLE):
    return {person: found.student.id for person, found in match(entries, people).matched.items()}


@pytest.mark.parametrize(
    ("student", "person"),
    [
        ({"id": "731", "lms": "canvas"}, SAM),
        ({"id": "4021", "lms": "moodle", "sis_id": "903"}, JO),
        ({"id": "731", "lms": "brightspace", "login": " JO"}, JO),
        ({"id": "x", "lms": "gradescope", "email": "SLee@example.edu"}, SAM),
        ({"id": "anunez", "lms": "blackboard"}, ADA),
        ({"id": "hw-jo", "lms": "git", "login": "jo", "sis_id": "731"}, ADA),
    ],
)
def test_an_identifier_matches_its_own_kind(student, person):
    assert rows(entry(**student)) == {person: student["id"]}


@pytest.mark.parametrize(
    "student",
    [
        {"id": "731", "lms": "moodle"},
        {"id": "4021", "lms": "brightspace", "name": "Núñez, Ada"},
        {"id": "903", "lms": "canvas"},
        {"id": "4021", "lms": "canvas", "sis_id": "4021"},
        {"id": "4021", "lms": "blackboard"},
        {"id": "jo", "lms": "git", "login": "jo"},
        {"id": "Núñez, Ada", "name": "Núñez, Ada"},
        {"id": "x", "lms": "gradescope", "sis_id": "0731"},
        {"id": "9999", "lms": "canvas", "sis_id": "731"},
        {"id": "4021", "lms": "canvas", "sis_id": "903"},
        {"id": "731"},
        {"id": "4023", "name": "Noor Haddad"},
        {"id": "4023", "sis_id": "555"},
    ],
    ids=str,
)
def test_a_coincidence_or_a_contradiction_matches_nobody(student):
    matching = match([entry(**student)], PEOPLE)
    assert not matching.matched
    assert len(matching.unmatched) == 1


def test_folder_names_are_read_as_the_kind_that_most_of_them_are():
    matching = match([entry("anunez"), entry("jo"), entry("4022")], PEOPLE)
    assert {person: found.student.id for person, found in matching.matched.items()} == {
        ADA: "anunez",
        JO: "jo",
    }
    assert matching.unmatched == ["4022: has no id that the gradebook has"]
    assert matching.notes == ["Each folder's name was read as its login."]


def test_one_folder_that_happens_to_be_an_id_is_not_enough():
    assert rows(entry("4021"), entry("5555"), entry("5556")) == {}


def test_folders_numbered_by_hand_match_nobody():
    people = [Person("", {"canvas": str(number)}) for number in range(1, 4)]
    assert rows(entry("1"), entry("2"), entry("3"), people=people) == {}


@pytest.mark.parametrize("group", ["Team 7", "7"])
def test_a_moodle_group_is_not_the_participant_with_its_number(group):
    ada = Person("Ada Núñez", {"moodle": "88"})
    assert rows(entry("88", lms="moodle", name=group), people=[ada]) == {}
    assert rows(entry("88", lms="moodle", name="NUNEZ Ada"), people=[ada]) == {ada: "88"}


def test_every_member_of_a_group_gets_its_score():
    members = Student("a", sis_id="731"), Student("b", sis_id="903"), Student("c", sis_id="0")
    matching = match([entry("4022", lms="gradescope", members=members)], PEOPLE)
    assert list(matching.matched) == [ADA, JO]
    assert (matching.unmatched, matching.absent) == (["c: has no id that the gradebook has"], [SAM])


@pytest.mark.parametrize("second", [{"score": 10}, {"score": None, "status": "error"}])
def test_two_submissions_for_one_row_are_reported(second):
    matching = match([entry("a", login="jo"), entry("b", sis_id="903", **second)], PEOPLE)
    assert not matching.matched
    assert matching.unmatched == ["Jo (4023): has more than one submission: a and b"]


def test_an_absence_does_not_displace_work():
    absent = entry("a", None, "missing", login="jo")
    assert rows(absent, entry("b", sis_id="903")) == {JO: "b"}


def test_one_submission_for_two_rows_is_reported():
    twin = Person("Joe", {"canvas": "5000", "sis": "903"})
    matching = match([entry("a", sis_id="903")], [JO, twin])
    assert not matching.matched
    assert matching.unmatched == ["a: could be Jo (4023) or Joe (5000)"]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.lists(st.permutations("012345"), min_size=4, max_size=4),
    st.sampled_from(["canvas", "moodle", "blackboard", "brightspace", "git"]),
    st.sets(st.integers(0, 5)),
    st.sets(st.integers(0, 5)),
)
def test_nobody_gets_anothers_score_though_every_kind_uses_the_same_numbers(
    numberings, lms, enrolled, with_sis_id
):
    canvas, sis, login, other = ([f"70{digit}" for digit in each] for each in numberings)
    people = [
        Person(str(n), {"canvas": canvas[n], "sis": sis[n], "login": login[n]}) for n in enrolled
    ]
    ids = {"canvas": canvas, "blackboard": login}.get(lms, other)
    entries = [entry(ids[n], n, lms=lms, sis_id=sis[n] * (n in with_sis_id)) for n in range(6)]
    known = enrolled & with_sis_id if ids is other else enrolled
    matched = match(entries, people).matched
    assert {int(person.name): found.score for person, found in matched.items()} == {
        n: n for n in known
    }
