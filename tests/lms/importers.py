"""What each LMS does with a zip of feedback. Each gives every person's files, by name."""

import re
import zipfile
from collections import defaultdict


def _files(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def moodle(path, people, teams=None):
    """As `assignfeedback_file_zip_importer` does. With `teams`, by group id, it knows no
    participant's number. An older one knew nothing else, which is as if there were no teams."""
    known = {person.participant: [person] for person in people} if teams is None else teams
    received = defaultdict(dict)
    for name, content in _files(path).items():
        folder, file = name.split("/")
        parts = folder.split("_", 4)
        assert parts[2:] == ["assignsubmission", "file", ""]
        for person in known.get(parts[1], ()):
            received[person][file] = content
    return received


def canvas(path, download, people, groups=()):
    """As the assignment's `generate_comments_from_files` does. A file is renamed after the
    attachment that it names, and goes to the whole group, however that is graded."""
    handed_in = {}
    for name in download:
        if found := re.search(r"(?:_(4\d{3})|(anon_\w{5}))_(\d{5})_(.+)", name):
            handed_in[found[1] or found[2], found[3]] = found[4]
    received = defaultdict(dict)
    for name, content in _files(path).items():
        parts = [part for part in name.split("_") if part != "LATE"]
        if parts[0] == "anon":
            user, attachment = f"anon_{parts[1]}", parts[2]
        else:
            user, attachment = [part for part in parts if part.isdecimal()][:2]
        assert not parts[-1].startswith("link")
        (person,) = [each for each in people if user in (each.canvas_id, f"anon_A{each.canvas_id}")]
        for member in next((group for group in groups if person in group), [person]):
            received[member][handed_in[user, attachment]] = content
    return received


def brightspace(path, people):
    """It goes by a name's first two numbers, which must be followed by a name."""
    received = defaultdict(dict)
    for name, content in _files(path).items():
        user, file = re.fullmatch(r"(\d+)-8841 - [^/]+(?:/| - )([^/]+)", name).groups()
        (person,) = [each for each in people if each.brightspace_id == user]
        received[person][file] = content
    return received
