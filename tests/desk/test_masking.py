import re

import pytest

from grader.core.results import Student
from grader.desk.masking import ClassNames, Mask
from tests.desk.classroom import CRASH, pdf

JOSE = Student("732", "José Núñez", "jn@example.edu")
CLASS = ClassNames(
    [Student("s1", "Carter, Ben"), Student("s2", "Ran Ge"), Student("3", "kingada", lms="canvas")]
)


def masked(student, text):
    return Mask([student], CLASS, on=True)(text)


@pytest.mark.parametrize(
    ("student", "text", "expected"),
    [
        (JOSE, "# Jose Nunez or NÚÑEZ or nunez jose", "# ••• or ••• or •••"),
        (JOSE, "by Jose\u0301 (jn@example.edu), no. 732", "by ••• (•••), no. •••"),
        (JOSE, "JoseNunez_hw3.py josenunez", "•••_hw3.py •••"),
        (JOSE, "with ben carter and `s1`; range(3)", "with ••• and `•••`; range(3)"),
        (
            Student("1", "Li Wu"),
            "# Li Wu or wu, li or Wu said; li = []",
            "# ••• or ••• or ••• said; li = []",
        ),
        (Student("1", "李明"), "我是李明。Ming Li 里面", "我是•••。••• 里面"),
        (Student("1", "Wang Xiaoming"), "作者王小明", "作者•••"),
        (Student("1", "Иван Петров"), "ПЕТРОВ is Ivan Petrov", "••• is •••"),
        (Student("1", "Jörg Weiß"), "Joerg WEISS", "•••"),
        (
            Student("1", "Max Stone"),
            "Max picks the largest: max(x)",
            "Max picks the largest: max(x)",
        ),
        (Student("1", "Max Stone"), "# Max\nThanks, Max! max stone", "# •••\nThanks, •••! •••"),
        (Student("4021", "lovelaceada"), "Ada Lovelace; Lovelace's ace", "•••; •••'s ace"),
        (Student("ada_lovelace"), "LOVELACE, Ada", "•••"),
        (Student("1", "wuli", lms="canvas"), "Li Wu and LiWuHW3.txt", "••• and •••HW3.txt"),
        (Student("1", "mullermax", lms="canvas"), "Max Mueller with ada king", "••• with •••"),
        (Student("1", "Иван Петров"), "ИванПетров_3 Ивана", "•••_3 •••"),
        (Student("1", "Pat O'Brien-Smith"), "O’Brien in /home/psmith", "••• in /home/•••"),
        (Student("1", "Will Young"), "Young, W. will search", "•••. will search"),
        (Student("jnunez"), "I am Jose Nunez", "I am •••"),
        (Student("731"), "Name: Noor Haas\nHaas wins; name = 1", "Name: •••\n••• wins; name = 1"),
    ],
)
def test_a_name_is_masked_wherever_it_is_a_name(student, text, expected):
    assert masked(student, text) == expected


def test_hidden_names_are_on_no_screen_and_in_no_address(room, sam):
    room.write("class/s009/search.py", f"# iker abara\n{CRASH}")
    room.write("class/s009/Abara_Iker.pdf", pdf("Iker Abara"))
    room.grade()
    sam.decide("s009", {"comment": "Good, Iker", "line/1/search.py": "Thanks Iker"})
    sam.decide("s009/partner", {"who": "s004"})
    sam.send("/preferences", {"hidden": "yes"})
    assert "Names are not hidden inside a PDF" in sam.open("s009", question="written.q1")
    paths = "s009 s009/page s009/fix s009/partner s004 s004/page / /students /history"
    for path in paths.split():
        assert not re.findall(r"(?i).{9}(?:\bIker|Abara|\bs00\d).{9}", sam.get(path).text), path


def test_editing_with_names_hidden_puts_them_back(room, sam):
    room.write("class/s009/search.py", f"# Iker Abara\n{CRASH}")
    room.grade()
    sam.decide("s009", {"comment": "Good, Iker"})
    sam.send("/preferences", {"hidden": "yes"})
    sam.open("s009")
    sam.save("s009", {"comment": sam.form("comment")["comment"][0] + "!"})
    sam.open("s009/fix")
    source = sam.form("source")["source"][0].removeprefix("\n")
    sam.send("s009/fix", {"source": source.replace("game.moves", "game.actions")})
    entry = sam.entry("s009")
    assert (entry.adjustment.comment, entry.result.score) == ("Good, Iker!", 40)
    assert "Iker" not in entry.marking.diff and "•" not in entry.marking.diff


def test_a_student_keeps_their_number_when_others_are_added(room, sam):
    sam.send("/preferences", {"hidden": "yes"})

    def numbers():
        sam.open("/students")
        return set(re.findall(r"students/(\w+)[^>]*><bdi>(Student \d+)", sam.html))

    before = numbers()
    for student in ("t1", "t2", "t3"):
        room.write(f"class/{student}/search.py", CRASH)
    room.grade()
    assert len(before) == 10 and before < numbers()
