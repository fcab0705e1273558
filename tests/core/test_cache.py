"""What is kept between runs changes no result, and holds nothing secret."""

import json
import os
import subprocess
import sys

import pytest

from grader.assignment.building import build_suite
from grader.core import cache
from grader.diagnosis.diagnostic_cases import ModelDiagnostics
from tests.kit.tools import SMALL_ASSIGNMENT, WRONG_SEARCH
from tests.support import UNCONFINED, assignment_of, linux_only, posix_only, write_files

CACHE = cache.Cache("test")


@pytest.fixture(autouse=True)
def kept_in(tmp_path, monkeypatch):
    monkeypatch.setenv(cache.CACHE_VARIABLE, str(tmp_path / "cache"))
    return tmp_path / "cache"


def test_a_value_is_made_once():
    assert [CACHE.get_or_make("key", lambda n=n: n) for n in (1, 2)] == [1, 1]
    assert CACHE.get_or_make("other", lambda: 3) == 3


@pytest.mark.parametrize(
    "damage",
    [lambda b: b"", lambda b: b[:-1], lambda b: b.replace(b"right", b"wrong"), lambda b: b[::-1]],
)
def test_a_damaged_entry_is_made_again(kept_in, damage):
    CACHE.get_or_make("key", lambda: "right")
    (entry,) = kept_in.iterdir()
    entry.write_bytes(damage(entry.read_bytes()))
    assert [CACHE.get_or_make("key", lambda n=n: n) for n in (1, 2)] == [1, 1]


def test_an_entry_under_another_name_is_not_believed(kept_in):
    CACHE.get_or_make("one", lambda: 1), CACHE.get_or_make("two", lambda: 2)
    first, second = kept_in.iterdir()
    contents = second.read_bytes(), first.read_bytes()
    first.write_bytes(contents[0]), second.write_bytes(contents[1])
    assert (CACHE.get_or_make("one", lambda: 1), CACHE.get_or_make("two", lambda: 2)) == (1, 2)


@posix_only
def test_an_entry_that_others_could_have_written_is_not_read(kept_in):
    CACHE.get_or_make("key", lambda: 1)
    next(kept_in.iterdir()).chmod(0o666)
    assert CACHE.get_or_make("key", lambda: 2) == 2


@pytest.mark.parametrize("place", ["off", "file/below"])
def test_no_cache_is_needed(place, tmp_path, monkeypatch):
    monkeypatch.chdir(write_files(tmp_path, {"file": ""}))
    monkeypatch.setenv(cache.CACHE_VARIABLE, place)
    assert [CACHE.get_or_make("key", lambda n=n: n) for n in (1, 2)] == [1, 2]
    assert os.listdir() == ["file"]


def test_other_code_does_not_find_the_entry(monkeypatch):
    CACHE.get_or_make("key", lambda: 1)
    monkeypatch.setattr(cache, "_code_digest", lambda: b"edited")
    assert CACHE.get_or_make("key", lambda: 2) == 2


@pytest.mark.parametrize(
    ("old", "new", "is_reused"),
    [
        ("Small", "Renamed", True),
        ("value = 15", "value = 20", True),
        ("value = 15, move = 15", "value = 15", False),
        ("cases = 60", "cases = 60\ndepth_limited = true", False),
    ],
)
def test_only_a_change_of_rules_makes_a_new_ladder(old, new, is_reused, tmp_path, kept_in):
    def entries(toml):
        assert ModelDiagnostics(assignment_of(tmp_path / "hw", toml).kinds()[0]).public_cases
        return set(kept_in.iterdir())

    assert (entries(SMALL_ASSIGNMENT) == entries(SMALL_ASSIGNMENT.replace(old, new))) is is_reused


def test_hidden_cases_leave_nothing_in_it(tmp_path, kept_in):
    assignment = assignment_of(tmp_path / "hw", SMALL_ASSIGNMENT)
    build_suite(assignment)
    before = {path: path.read_bytes() for path in kept_in.iterdir()}
    assert build_suite(assignment, "secret").tasks[0].cases
    assert {path: path.read_bytes() for path in kept_in.iterdir()} == before


@pytest.mark.slow
def test_runs_agree_with_no_cache_with_two_filling_it_and_with_it_full(tmp_path, kept_in):
    own = '[[tasks.own_cases]]\ntree = [[987654, 1], 2]\nhidden = true\n\n[[tasks]]\nname = "solve"'
    toml = SMALL_ASSIGNMENT.replace('[[tasks]]\nname = "solve"', own)
    write_files(tmp_path, {"hw/assignment.toml": toml, "class/a/search.py": WRONG_SEARCH})

    def start(out, **variables):
        options = ["--out", out, "--seed", "secret-seed", *UNCONFINED]
        command = [sys.executable, "-m", "grader", "grade", "hw", "class", *options]
        return subprocess.Popen(
            command, cwd=tmp_path, env=os.environ | variables, stdout=subprocess.DEVNULL
        )

    at_once = [start("off", GRADER_CACHE="off"), start("one"), start("two")]
    assert [*(each.wait() for each in at_once), start("warm").wait()] == [0] * 4
    first, *others = (
        json.loads((tmp_path / out / "results.json").read_bytes())["submissions"]
        for out in ("off", "one", "two", "warm")
    )
    assert others == [first] * 3
    assert first[0]["tasks"][0]["diagnosis"] == "always-maximise"
    everything = b"".join(entry.read_bytes() for entry in kept_in.iterdir())
    assert everything and b"secret-seed" not in everything
    assert (987654).to_bytes(4, "little") not in everything


@linux_only
def test_by_default_it_is_in_the_users_cache_folder(tmp_path, monkeypatch):
    monkeypatch.delenv(cache.CACHE_VARIABLE)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    assert cache.folder() == tmp_path / "search-grader"
