"""An invented class with the usual troubles, graded by the real command, and its desk."""

import contextlib
import json
import subprocess
import sys
from itertools import islice, product

from tests.lms.commands import run
from tests.support import RIGHT_SEARCH, UNCONFINED

ASSIGNMENT = """\
title = "Homework 3"

[[tasks]]
name = "minimax"
kind = "tree"
file = "search.py"
cases = 40
points = {{ value = {points}, move = {points} }}

[[tasks]]
name = "written"
kind = "manual"
points = {{ q1 = {written} }}

[late]
due = "2026-03-02 23:59"
timezone = "UTC"
penalty_percent_per_day = 10
"""
TYPO = RIGHT_SEARCH.replace("def minimax(game, state):", "def minimax(game, state)")
CRASH = RIGHT_SEARCH.replace("game.actions(state)", "game.moves(state)")
DRAFT = "def minimax(game, state):\n    return 0, None\n"
_FIRST = "Amara Bao Céline Dev Eun-ji Farah Goran Hana Iker Jun Kofi Łucja Mateo Noor Oskar Priya"
_LAST = (
    "Abara Berg Castro Dang Eze Faro Gill Haas Ito Jara Kaya Lund Mori Novak Osei Pak Rao Sá Tan"
)


def pdf(*lines):
    """One page of text, with a script that a viewer would run."""
    text = "".join(f"({line}) ' " for line in lines)
    stream = f"BT /F 12 Tf 18 TL 60 760 Td {text}ET"
    objects = (
        "<</Type/Catalog/Pages 2 0 R/OpenAction<</S/JavaScript/JS(app.alert(1))>>>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents 4 0 R/Resources"
        "<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Times-Roman>>>>>>>>",
        f"<</Length {len(stream)}>>stream\n{stream}\nendstream",
    )
    body = "".join(f"{number} 0 obj\n{each}\nendobj\n" for number, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF\n".encode()


TROUBLES = {
    "s001": {"search.py": TYPO},
    "s002": {"final.py": RIGHT_SEARCH, "draft.py": DRAFT},
    "s003": {"report.pdf": pdf("Q1. A cut never changes the value at the root.")},
    "s004": None,
    "s005": {"search.py": CRASH},
    "s006": {"search.py": CRASH},
    "s007": None,
}


class Classroom:
    """Students from s008 on are right, for 40 points of code. s008 is a day late."""

    def __init__(self, path):
        self.path, self.out = path, path / "out"

    def make(self, size):
        names = islice(product(_LAST.split(), _FIRST.split()), size)
        roster = {f"s{n:03}": f"{first} {last}" for n, (last, first) in enumerate(names, 1)}
        for student, name in roster.items():
            usual = {"search.py": RIGHT_SEARCH, "answers.txt": f"{name}\nQ1. It is the same.\n"}
            for file, content in (TROUBLES.get(student, usual) or {}).items():
                self.write(f"class/{student}/{file}", content)
        self.write("roster.csv", "login,name\n" + "".join(f"{i},{n}\n" for i, n in roster.items()))
        self.write("hw/adjustments.csv", "id,submitted\ns008,2026-03-03 10:00\n")
        self.grade()
        return self

    def write(self, name, content):
        (path := self.path / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def grade(self, points=20, written=10):
        hw = self.write(
            "hw/assignment.toml", ASSIGNMENT.format(points=points, written=written)
        ).parent
        options = "--out", self.out, "--roster", self.path / "roster.csv", "--jobs", 1
        ran = run("grade", hw, self.path / "class", *options, "--seed", "desk", *UNCONFINED)
        assert ran.status == 0, ran.err
        return ran.out

    def results(self):
        stored = json.loads((self.out / "results.json").read_text(encoding="utf-8"))
        return {each["id"]: each for each in stored["submissions"]}

    @contextlib.contextmanager
    def served(self):
        """The process, and the address that it printed."""
        command = [sys.executable, "-m", "grader", "review", self.out, *UNCONFINED]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
            try:
                yield process, process.stdout.readline().strip()
            finally:
                process.terminate()
