import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor

import pytest

from grader.core.errors import InputError
from grader.course.decisions.ledger import Conflict, Ledger
from grader.course.publishing import catch_up
from grader.course.store.folder import OutputFolder
from tests.lms.commands import run


@pytest.fixture
def ledger(tmp_path):
    return Ledger(tmp_path / "desk.sqlite3")


def test_reading_creates_nothing(ledger):
    assert (ledger.latest(), ledger.values("ada"), ledger.everything()) == (0, {}, {})
    assert not ledger.path.exists()


def test_every_earlier_value_can_be_read(ledger):
    first = ledger.write("Sam", {("ada", "adjust"): -5, ("bo", "score"): 0})
    ledger.write("Kim", {("ada", "adjust"): None})
    assert ledger.everything() == {"bo": {"score": 0}}
    assert ledger.values("ada", first) == {"adjust": -5}
    assert [each.who for each in ledger.actions(9, "ada")] == ["Kim", "Sam"]


def test_what_was_not_seen_is_not_overwritten_and_nothing_of_that_write_is_kept(ledger):
    ledger.write("Sam", {("ada", "adjust"): -5})
    with pytest.raises(Conflict, match="Sam changed this"):
        ledger.write("Kim", {("ada", "comment"): "Hi", ("ada", "adjust"): -3}, seen=0)
    assert ledger.values("ada") == {"adjust": -5}
    assert ledger.write("Kim", {("ada", "adjust"): -5}, seen=0) == 0
    assert ledger.write("Kim", {("ada", "comment"): "Hi"}, seen=0) == 2


def test_of_many_who_write_at_once_one_wins(ledger):
    def write(number):
        try:
            return Ledger(ledger.path).write("Sam", {("ada", "adjust"): number}, seen=0)
        except Conflict:
            return 0

    with ThreadPoolExecutor(6) as pool:
        outcomes = list(pool.map(write, range(6)))
    assert sorted(outcomes) == [0] * 5 + [1]
    assert ledger.values("ada") == {"adjust": outcomes.index(1)}


def test_a_newer_ledger_is_refused(ledger):
    sqlite3.connect(ledger.path).execute("PRAGMA user_version = 3").connection.close()
    with pytest.raises(InputError, match="newer search-grader"):
        ledger.latest()


def test_a_damaged_ledger_stops_a_run_before_it_changes_anything(course):
    course.download(ada=50)
    course.grade()
    course.folder.ledger.path.write_bytes(b"not a database" * 20)
    before = course.snapshot()
    with pytest.raises(InputError, match="the desk's decisions, is damaged"):
        course.grade()
    assert course.snapshot() == before


def test_a_save_waits_for_the_disk(ledger, monkeypatch):
    statements, connect = [], sqlite3.connect

    def traced(*arguments, **options):
        database = connect(*arguments, **options)
        database.set_trace_callback(statements.append)
        return database

    monkeypatch.setattr(sqlite3, "connect", traced)
    ledger.write("Sam", {("ada", "adjust"): -5})
    assert statements.index("PRAGMA synchronous = EXTRA") < statements.index("BEGIN IMMEDIATE")


def emptied_tables(path):
    with sqlite3.connect(path) as database:
        database.execute("DELETE FROM changes")
    database.close()


LOSSES = {
    "deleted": lambda path: path.unlink(),
    "emptied": lambda path: path.write_bytes(b""),
    "cut short": lambda path: path.write_bytes(path.read_bytes()[:5000]),
    "no rows": emptied_tables,
    "older": lambda path: shutil.copy(path.with_name("older"), path),
}


@pytest.fixture
def decided(course):
    """The second save has not reached the reports, as after a kill."""
    course.download(ada=50, bo=60)
    course.grade()
    ledger = course.folder.ledger
    ledger.write("Sam", {("ada", "score"): 90})
    catch_up(course.folder)
    shutil.copy(ledger.path, ledger.path.with_name("older"))
    ledger.write("Sam", {("bo", "score"): 0})
    return course


@pytest.mark.parametrize("lose", LOSSES.values(), ids=LOSSES)
def test_a_database_that_lost_decisions_is_refused_and_restored(decided, lose):
    lose(decided.folder.ledger.path)
    export = "export", decided.out, "--to", "junit", "--out", decided.path / "j.xml"
    for command in (export, ("show", decided.out, "ada"), ("review", decided.out)):
        ran = run(*command)
        assert (ran.status, "run `grader restore" in ran.err) == (2, True)
    with pytest.raises(InputError, match="grader restore"):
        decided.grade()
    with pytest.raises(InputError, match="grader restore"):
        decided.folder.ledger.write("Sam", {("ada", "adjust"): 1})
    assert "Restored 2 saves" in run("restore", decided.out).out
    assert decided.scores == {"ada": 90, "bo": 0} and run(*export).status == 0


def test_with_the_backup_gone_too_going_on_takes_a_word(decided):
    ledger = decided.folder.ledger
    ledger.path.unlink(), ledger.backup.unlink()
    assert run("show", decided.out, "ada").status == 2
    assert "--accept-loss" in run("restore", decided.out).err
    assert run("restore", decided.out, "--accept-loss").status == 0
    assert decided.scores == {"ada": 50, "bo": 60}
    assert OutputFolder(decided.out).ledger.write("Sam", {("ada", "score"): 1}) == 1


def test_a_damaged_backup_is_made_again_by_the_next_save(decided):
    ledger = decided.folder.ledger
    ledger.backup.write_bytes(b"not a database" * 20)
    ledger.write("Sam", {("ada", "comment"): "Good"})
    assert Ledger(ledger.backup).everything() == ledger.everything()
