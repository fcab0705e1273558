from dataclasses import replace

import pytest

from grader.assignment.loading import chosen_seed, load_assignment
from grader.core.errors import InputError

SETTINGS = """\
title = "Search"
reveal = "score"
cases_per_student = true

[limits]
cpu_seconds = 1.5

[[tasks]]
name = "minimax"
kind = "tree"
file = "search.py"
points = { value = 5, move = 5 }

[late]
due = 2026-03-02T23:59:00
timezone = "Europe/Berlin"
"""


def load(tmp_path, text, encoding="utf-8"):
    (tmp_path / "assignment.toml").write_bytes(text.encode(encoding))
    return load_assignment(tmp_path)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_any_encoding(tmp_path, encoding):
    text = SETTINGS.replace("Search", "Búsqueda").replace("\n", "\r\n")
    assert load(tmp_path, text, encoding).about.title == "Búsqueda"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('"Search"', "“Search”"),
        ("true", "True"),
        ("1.5", "1,5"),
        (" = ", "\u00a0=\u00a0"),
        ("[limits]\ncpu_seconds", "[Limits]\nCPU-Seconds"),
        ('"score"', '"Score"'),
        ('kind = "tree"', 'Kind = "tree"'),
        ("value = 5", "Value = 5"),
        ("2026-03-02T23:59:00", "2026-03-02 23:59  # Monday"),
        ("2026-03-02T23:59:00", "2026-03-02"),
        ("2026-03-02T23:59:00", "02.03.2026 23:59"),
        ("2026-03-02T23:59:00", '"March 2, 2026 11:59 PM"'),
    ],
)
def test_a_typo_with_one_meaning_is_read_as_meant(tmp_path, old, new):
    assert old in SETTINGS
    assert load(tmp_path, SETTINGS.replace(old, new)) == load(tmp_path, SETTINGS)


def test_curly_quotes_inside_text_stay(tmp_path):
    assert load(tmp_path, SETTINGS.replace("Search", "“A”, True")).about.title == "“A”, True"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("reveal", "revael", "unknown key `revael`; did you mean `reveal`"),
        ('"score"', '"all"', "`reveal` cannot be 'all'; it should be 'score'"),
        ("1.5", "1,500", "line 6: `cpu_seconds = 1,500` .* write numbers like"),
        ("1.5", "2s", "line 6: .* no unit"),
        ('"Search"', "Search", 'line 1: .* text in "quotation marks"'),
        ("1.5", "1.5\ncpu_seconds = 2", "line 7: .* set twice"),
        ("1.5", "1.5\nCPU_seconds = 2", "unknown key `limits.CPU_seconds`"),
        ("1.5", '"1.5"', "valid number, with no quotation marks"),
        ("1.5", "-1", "`limits.cpu_seconds` cannot be -1"),
        ('"tree"', '"tre"', "task minimax: `kind` cannot be 'tre'; did you mean `tree`"),
        ('timezone = "Europe/Berlin"', "", "under `late`: in `due`, .* has no time zone"),
        ("Europe/Berlin", "Berlin", "`late.timezone` cannot be 'Berlin'"),
        ("2026-03-02T23:59:00", "02/03/2026", "in `due`, .* two ways"),
        ("2026-03-02T23:59:00", "2026-03-29T02:30:00", "in `due`, .* never happens"),
        ("due = 2026-03-02T23:59:00", "", "`late.due` is missing"),
        ("[late]", "[late]\npenalty_percent_per_day = 110", "cannot be 110"),
    ],
)
def test_anything_else_is_refused_with_the_file_the_key_and_the_fix(tmp_path, old, new, message):
    with pytest.raises(InputError, match=rf"assignment\.toml.*{message}"):
        load(tmp_path, SETTINGS.replace(old, new))


def test_the_late_policy_is_no_part_of_the_digest(tmp_path):
    assignment = load(tmp_path, SETTINGS + "penalty_percent_per_day = 10\ngrace_minutes = 5")
    assert assignment.digest() == replace(assignment, late=None).digest()
    assert assignment.late.rule() == (
        "The work is due on 2 March 2026, 23:59 CET, with 5 minutes of grace. "
        "Each day or part of a day after that costs 10% of the assignment's points."
    )


def test_the_seed_comes_from_the_option_then_the_variable_then_the_file(tmp_path, monkeypatch):
    monkeypatch.delenv("GRADER_SEED", raising=False)
    assert chosen_seed(None, tmp_path) is None
    (tmp_path / "seed.txt").write_text("file\r\n", encoding="utf-16")
    assert chosen_seed(None, tmp_path) == "file"
    monkeypatch.setenv("GRADER_SEED", "variable")
    assert chosen_seed(None, tmp_path) == "variable"
    assert chosen_seed("option", tmp_path) == "option"
