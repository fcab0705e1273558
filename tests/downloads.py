"""One invented class's work for `game-search`, as each LMS would hand it to the instructor.

    path = download("canvas", tmp_path, zipped=True)
    for person in CLASS:
        assert scores[id_in("canvas", person)] == person.score

Everyone earns a different score, and an attempt that was replaced earns 0, so a grade on the
wrong row shows.
"""

import csv
import io
import json
import unicodedata
import zipfile
from dataclasses import dataclass
from datetime import datetime, timedelta

from tests.support import RIGHT_SEARCH, ROOT

ENGINE = RIGHT_SEARCH[: RIGHT_SEARCH.index("def minimax")]
_CALL = "def {}(game, state{}):\n    return search(game, state, {}, -math.inf, math.inf, {})\n\n\n"
MINIMAX = _CALL.format("minimax", "", "math.inf", False)
ALPHABETA = _CALL.format("alphabeta", "", "math.inf", True)
UNPRUNED = _CALL.format("alphabeta", "", "math.inf", False)
CUTOFF = _CALL.format("alphabeta_cutoff", ", depth", "depth", True)
REPLACED_WORK = {"search.py": b"def minimax(game, state):\n    return 'first try', None\n"}


def zipped_bytes(files, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name, (2026, 1, 1, 0, 0, 0))
            archive.writestr(entry, content, method)
    return buffer.getvalue()


def notebook_of(*sources):
    """A text cell comes first, so the first source is cell 2."""
    cells = [{"cell_type": "code", "source": each.splitlines(keepends=True)} for each in sources]
    title = {"cell_type": "markdown", "source": "# Homework 3"}
    return json.dumps({"cells": [title, *cells], "nbformat": 4}).encode()


def write_files(folder, files):
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def quick_assignment(folder):
    """`game-search` with few cases, on which the class earns the same scores."""
    settings = (ROOT / "assignments/game-search/assignment.toml").read_text(encoding="utf-8")
    settings = settings.replace('kind = "tree"', 'kind = "tree"\ncases = 60')
    return write_files(folder / "game-search", {"assignment.toml": settings, "seed.txt": "test"})


@dataclass(frozen=True)
class Person:
    """`number` gives each LMS's id. `packing` is "file", "helper" (two files) or "zip"."""

    number: int
    first: str
    last: str
    login: str
    score: float | None
    functions: str = ""
    packing: str = "file"
    resubmitted: bool = False
    late: bool = False

    name = property(lambda self: f"{self.first} {self.last}")
    email = property(lambda self: f"{self.login}@example.edu")
    sis_id = property(lambda self: f"00{self.number + 900}")
    canvas_id = property(lambda self: str(self.number + 4020))
    participant = property(lambda self: str(self.number + 730))
    brightspace_id = property(lambda self: str(self.number + 5119))

    @property
    def submitted_at(self):
        """Local time, five hours behind UTC. The work was due at the end of 2 March 2026."""
        return datetime(2026, 3, 4 if self.late else 2, 21, self.number % 60)

    @property
    def files(self):
        heading = f"# Invented work of {self.login}\n"
        if self.packing == "helper":
            imports = "import math\n\nfrom my_engine import search\n\n\n"
            main = heading + imports + self.functions
            return {"search.py": main.encode(), "my_engine.py": ENGINE.encode()}
        source = (heading + ENGINE + self.functions).encode()
        if self.packing == "zip":
            return {"hw - final.zip": zipped_bytes({"hw/search.py": source})}
        return {"search.py": source}

    @property
    def attempts(self):
        """(time, files). The earlier time sorts after the later one as 12-hour text."""
        earlier = self.submitted_at - timedelta(hours=11, minutes=10)
        return [(earlier, REPLACED_WORK)] * self.resubmitted + [(self.submitted_at, self.files)]


ADA = Person(1, "Ada", "Núñez", "anunez", 100, MINIMAX + ALPHABETA + CUTOFF, resubmitted=True)
SAM = Person(2, "Sam", "Lee", "slee", 70, MINIMAX + ALPHABETA)
OTHER_SAM = Person(3, "Sam", "Lee", "slee-2", 60, MINIMAX + CUTOFF)
MARY = Person(4, "Mary-Jane", "O'Neil", "mj-oneil", 84, MINIMAX + UNPRUNED + CUTOFF, "helper")
MING = Person(5, "明", "李", "mli", 40, ALPHABETA, late=True)
JO = Person(6, "Jo", "de_Vries", "jo_de_vries", 30, MINIMAX, "zip")
CLASS = (ADA, SAM, OTHER_SAM, MARY, MING, JO)
# On the roster, with nothing handed in.
NOOR = Person(7, "Noor", "Haddad", "nhaddad", None)

# With `groups=True` these two hand in together, and both earn the first one's score.
TEAM, TEAM_NAME, MOODLE_TEAM_ID = (ADA, MARY), "Team_7", "88"


def _handing_in(people, groups):
    """(the person whose work it is, whether it is the team's)."""
    return [(each, groups and each in TEAM) for each in people if not groups or each != TEAM[1]]


def _canvas(people, groups):
    for person, team in _handing_in(people, groups):
        sortable = TEAM_NAME if team else person.last + person.first
        name = "".join(each for each in sortable.lower() if each.isalnum() or each == "_")
        start = f"{name}{'_LATE' * person.late}_{person.canvas_id}"
        for index, (file, content) in enumerate(person.files.items()):
            file = file.replace(".", "-1.") if person.resubmitted else file
            yield f"{start}_{99300 + person.number * 10 + index}_{file}", content


def _moodle(joint, per_member):
    def entries(people, groups):
        handing_in = _handing_in(people, groups and not per_member)
        for person, team in handing_in:
            name, number, files = person.name, person.participant, person.files
            if team:
                name, number = TEAM_NAME, MOODLE_TEAM_ID
            elif groups and person in TEAM:
                name, files = f"{TEAM_NAME}-{name}", TEAM[0].files
            for file, content in files.items():
                start = f"{name.replace('_', ' ')}_{number}_assignsubmission_file"
                yield start + joint + file, content

    return entries


def _blackboard(people, groups):
    for person in people:
        for time, files in person.attempts:
            start = f"HW_3 Search_{person.login}_attempt_{time:%Y-%m-%d-%H-%M-%S}"
            stored = {file: f"{start}_{file.replace(' ', '20')}" for file in files}
            listed = "".join(
                f"\tOriginal filename: {file}\n\tFilename: {name}\n\n"
                for file, name in stored.items()
            )
            clock = f"{time.hour % 12 or 12}:{time:%M:%S %p}"
            sidecar = (
                f"Name: {person.name} ({person.login})\nAssignment: HW_3 Search\n"
                f"Date Submitted: {time:%A, %B} {time.day}, {time.year} {clock} EST\n"
                "Current Grade: Needs Grading\n\nSubmission Field:\n"
                "There is no student submission text data for this assignment.\n\n"
                f"Comments:\nFiles:\nsee below\n\nFiles:\n{listed}"
            )
            yield f"{start}.txt", sidecar.encode()
            yield from ((stored[file], content) for file, content in files.items())


def _brightspace(joint, colon):
    def entries(people, groups):
        yield "index.html", b"<html><body>Submissions</body></html>"
        for person in people:
            for time, files in person.attempts:
                clock = f"{time.hour % 12 or 12}{colon}{time:%M %p}"
                date = f"{time:%b} {time.day}, {time.year} {clock}"
                for file, content in files.items():
                    start = f"{person.brightspace_id}-8841 - {person.name} - {date}"
                    yield start + joint + file, content

    return entries


def _gradescope(people, groups):
    metadata = "---\n"
    for person, team in _handing_in(people, groups):
        folder = f"submission_{5500 + person.number}"
        metadata += f"{folder}:\n  :submitters:\n"
        for member in TEAM if team else [person]:
            metadata += f"  - :name: {member.name}\n"
            metadata += f"    :sid: '{member.sis_id}'\n    :email: {member.email}\n"
        metadata += (
            f"  :created_at: {person.submitted_at}.000000000 -05:00\n  :score: 0.0\n"
            "  :results:\n    output: |+\n      done\n\n...\n  :history: []\n"
        )
        for file, content in person.files.items():
            yield f"assignment_42_export/{folder}/{file}", content
    yield "assignment_42_export/submission_metadata.yml", metadata.encode()


def _git(people, groups):
    for person, team in _handing_in(people, groups):
        clone = f"game-search-submissions/game-search-{TEAM_NAME.lower() if team else person.login}"
        yield f"{clone}/.git/HEAD", b"ref: refs/heads/main\n"
        yield f"{clone}/README.md", b"# Game search\n"
        yield from ((f"{clone}/{file}", content) for file, content in person.files.items())


def _plain(people, groups):
    for person in people:
        yield from ((f"{person.login}/{file}", content) for file, content in person.files.items())


# Each layout's `Student.lms`, its entries, and a person's id in it.
_LAYOUTS = {
    "canvas": ("canvas", _canvas, "{0.canvas_id}"),
    "moodle": ("moodle", _moodle("/", per_member=False), "{0.participant}"),
    "moodle-3": ("moodle", _moodle("_/", per_member=True), "{0.participant}"),
    "moodle-flat": ("moodle", _moodle("_", per_member=True), "{0.participant}"),
    "blackboard": ("blackboard", _blackboard, "{0.login}"),
    "brightspace": ("brightspace", _brightspace(" - ", ""), "{0.brightspace_id}"),
    "brightspace-folders": ("brightspace", _brightspace("/", ":"), "{0.brightspace_id}"),
    "gradescope": ("gradescope", _gradescope, "{0.email}"),
    "git": ("git", _git, "game-search-{0.login}"),
    "plain": ("", _plain, "{0.login}"),
}
LAYOUTS = tuple(_LAYOUTS)


def lms_of(layout):
    return _LAYOUTS[layout][0]


def id_in(layout, person):
    """The id of a person who hands in alone."""
    return _LAYOUTS[layout][2].format(person)


def entries_of(layout, people=CLASS, *, groups=False):
    return dict(_LAYOUTS[layout][1](people, groups))


def download(layout, folder, people=CLASS, *, zipped=False, groups=False, name="download"):
    """Write the download in `folder`, and return its path. Unpacked, its accents are decomposed,
    as macOS leaves them."""
    entries = entries_of(layout, people, groups=groups)
    if zipped:
        return write_files(folder, {f"{name}.zip": zipped_bytes(entries)}) / f"{name}.zip"
    decomposed = {unicodedata.normalize("NFD", path): data for path, data in entries.items()}
    return write_files(folder / name, decomposed)


def roster(layout, folder, people=(*CLASS, NOOR), *, groups=False):
    """Write a roster with the columns that the layout's LMS exports, and return its path.

    Brightspace's has an added `id` column, without which nothing tells namesakes apart.
    """
    columns = {
        "canvas": {
            "Student": "{0.last}, {0.first}",
            "ID": "{0.canvas_id}",
            "SIS User ID": "{0.sis_id}",
            "SIS Login ID": "{0.login}",
        },
        "moodle": {
            "Identifier": "Participant {0.participant}",
            "Full name": "{0.name}",
            "ID number": "{0.sis_id}",
            "Email address": "{0.email}",
        },
        "blackboard": {
            "Last Name": "{0.last}",
            "First Name": "{0.first}",
            "Username": "{0.login}",
            "Student ID": "{0.sis_id}",
        },
        "brightspace": {
            "OrgDefinedId": "#{0.sis_id}",
            "Username": "#{0.login}",
            "Last Name": "{0.last}",
            "First Name": "{0.first}",
            "Email": "{0.email}",
            "id": "{0.brightspace_id}",
        },
        "gradescope": {"Name": "{0.name}", "SID": "{0.sis_id}", "Email": "{0.email}"},
        "git": {"identifier": "{0.sis_id}", "github_username": "{0.login}", "name": "{0.name}"},
        "": {"name": "{0.name}", "login": "{0.login}", "sis_id": "{0.sis_id}"},
    }[lms_of(layout)]
    path = write_files(folder, {}) / "roster.csv"
    with open(path, "w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow([*columns, *["Group"] * groups])
        for person in people:
            team = [TEAM_NAME] * (groups and person in TEAM)
            writer.writerow([*(cell.format(person) for cell in columns.values()), *team])
    return path
