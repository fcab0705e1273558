"""Gradescope on the instructor's machine: reading its export of a class, and writing results.

The export has folders such as `submission_5501/`, and a metadata file that says whose each is. A
folder's number changes with every resubmission, so a student's id is their email address.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from grader.core.decoding import decode
from grader.core.errors import InputError
from grader.core.files import file_stem
from grader.core.results import Entry, Student
from grader.core.tables import has_heading, parse_table
from grader.core.tasks import About
from grader.core.text import clip, listing, plural
from grader.lms.downloads import Clues, Upload
from grader.lms.exporting import UNSCORED, OwnFolder, Summary, why_ungraded, write_file
from grader.lms.gradescope.results import entry_results
from grader.lms.matching import label
from grader.submission.items import Item, Unreadable
from grader.submission.reading import quoted

_YAML, _CSV = "submission_metadata.yml", "submission_metadata.csv"
_FOLDER = re.compile(r"submission_(\d+)")
_TIME = re.compile(r"(\d{4}-\d\d-\d\d)[ T](\d\d:\d\d:\d\d)[.\d]* ?(?:(Z|UTC)|([-+]\d\d):?(\d\d))?")
# Every earlier attempt's whole output, which can run to gigabytes once parsed.
_BULKY = (":history", ":results")

# For each folder, its submitters and its time.
_Metadata = dict[str, tuple[list[Student], str]]


def uploads(top: Sequence[Item], clues: Clues) -> list[Upload]:
    by_name = {item.name: item for item in top}
    source = by_name.get(_YAML) or by_name.get(_CSV)
    if source is None:
        return []
    try:
        content = source.read()
    except Unreadable as error:
        raise InputError(f"{source.name} {error}; export the submissions again") from None
    metadata = _from_yaml(decode(content)) if source.name == _YAML else _from_csv(content)
    found = []
    for item in top:
        # A PDF assignment has `submission_5501.pdf`.
        if item.name in metadata or _FOLDER.fullmatch(item.name.partition(".")[0]):
            people, time = metadata.get(item.name, ([], ""))
            upload = Upload(_student(item.name, people, time), entries=[item.name])
            (upload.folders if item.kind == "folder" else upload.items).append(item)
            if not people:
                upload.warnings.append(f"{source.name} does not say whose {quoted(item.name)} is.")
            found.append(upload)
    return found


def _student(folder: str, people: Sequence[Student], time: str) -> Student:
    members = [
        replace(each, id=each.email.lower() or each.sis_id or folder, lms="gradescope")
        for each in people
    ]
    members.sort(key=lambda each: each.id)
    student = members[0] if members else Student(folder, lms="gradescope")
    if len(members) > 1:
        ids, names = [each.id for each in members], [each.name or each.id for each in members]
        student = Student("+".join(ids), listing(names), lms="gradescope", members=tuple(members))
    if not (found := _TIME.fullmatch(time.strip())):
        return student
    day, clock, utc, hours, minutes = found.groups()
    offset = ""
    if utc:
        offset = "+00:00"
    elif hours:
        offset = f"{hours}:{minutes}"
    return replace(student, submitted_at=f"{day}T{clock}{offset}")


def _from_yaml(text: str) -> _Metadata:
    import yaml

    # Exports can have this end-of-document mark in the middle.
    text = re.sub(r"^\.\.\. *$", "", text, flags=re.MULTILINE)
    try:
        events = yaml.parse(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        first = next((each for each in events if isinstance(each, yaml.NodeEvent)), None)
        document = _value(first, events, {}) if first else None
    except (yaml.YAMLError, RecursionError) as error:
        cause = clip(" ".join(str(error).split()), 200)
        raise InputError(f"{_YAML} is damaged ({cause}); export the submissions again") from None
    if not isinstance(document, dict):
        raise InputError(f"{_YAML} lists no submissions; export them again")
    metadata: _Metadata = {}
    for folder, entry in document.items():
        submitters = entry.get(":submitters") if isinstance(entry, dict) else None
        people = [
            Student("", _text(each, ":name"), _text(each, ":email"), _text(each, ":sid"))
            for each in (submitters if isinstance(submitters, list) else ())
            if isinstance(each, dict)
        ]
        if people:
            # Older exports write a time as an object.
            time = _text(entry, ":created_at") or _text(entry.get(":created_at"), "utc")
            metadata[folder] = people, time
    return metadata


def _value(event: Any, events: Iterator[Any], anchors: dict[str, Any]) -> Any:
    """The YAML value that starts at `event`. Every scalar stays text, so that `00731` keeps its
    zeros, and no tag is acted on."""
    import yaml

    def until_the_end() -> Iterator[Any]:
        while not isinstance(inner := next(events), yaml.CollectionEndEvent):
            yield _value(inner, events, anchors)

    value: Any
    if isinstance(event, yaml.AliasEvent):
        return anchors.get(str(event.anchor))
    if isinstance(event, yaml.ScalarEvent):
        value = "" if not event.style and event.value in ("~", "null") else event.value
    elif isinstance(event, yaml.SequenceStartEvent):
        value = list(until_the_end())
    else:
        items = until_the_end()
        pairs = zip(items, items, strict=False)
        value = {key: item for key, item in pairs if isinstance(key, str) and key not in _BULKY}
    if event.anchor:
        anchors[event.anchor] = value
    return value


def _text(mapping: object, key: str) -> str:
    value = mapping.get(key) if isinstance(mapping, Mapping) else None
    return value.strip() if isinstance(value, str) else ""


def _from_csv(content: bytes) -> _Metadata:
    wanted = "a `Submission ID` column"
    table = parse_table(content, Path(_CSV), has_heading("Submission ID"), wanted)
    number, time = table.column("Submission ID"), table.column("Submission Time")
    name, first, last = map(table.column, ("Name", "First Name", "Last Name"))
    email, sid = table.column("Email"), table.column("Student ID", "SID")
    metadata: _Metadata = {}
    for row in table.rows:
        full_name = row.text(name) or f"{row.text(first)} {row.text(last)}".strip()
        people, _ = metadata.setdefault(f"submission_{row.text(number)}", ([], row.text(time)))
        people.append(Student("", full_name, row.text(email), row.text(sid)))
    return metadata


def write_results(about: About, entries: Sequence[Entry], out: Path) -> Summary:
    """A folder of `ID.json`, or for a lone submission a file whose name ends in `.json`."""

    def encoded(entry: Entry) -> bytes:
        return json.dumps(entry_results(about, entry), indent=1).encode() + b"\n"

    if out.suffix.lower() != ".json":
        with OwnFolder(out, "Gradescope results").filling() as folder:
            for entry in entries:
                folder.write(f"{file_stem(entry.student.id)}.json", encoded(entry))
    elif len(entries) == 1:
        content = encoded(entries[0])
        write_file(out, content, signature=content.partition(b",")[0])
    else:
        raise InputError(
            f"a Gradescope results file is for one submission, and there are {len(entries)}; "
            "give --out a folder, for a file each"
        )
    summary = Summary([f"Wrote the results of {plural(len(entries), 'submission')} to {out}."])
    for entry in entries:
        if entry.score is None:
            summary.add(UNSCORED, f"{label(entry.student)}: {why_ungraded(entry)}")
    return summary
