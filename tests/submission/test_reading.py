import os
import pickle
import stat
import struct
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.core.errors import InputError
from grader.submission import items, reading
from grader.submission.items import Refused, in_memory
from grader.submission.reading import gather, read_submission
from grader.submission.selection import select_program
from tests.downloads import MINIMAX, write_files, zipped_bytes
from tests.support import RIGHT_SEARCH, posix_only, run_grader, suite_of

WORK = MINIMAX.encode()


def unzipped(content):
    return gather(in_memory({"a.zip": content}))


def patched(content, offset, form, value):
    """The zip with one field changed in its index's first entry."""
    changed = bytearray(content)
    struct.pack_into(form, changed, content.index(b"PK\x01\x02") + offset, value)
    return bytes(changed)


def test_check_finds_the_work_in_a_crowded_folder(tmp_path):
    clutter = {
        "check.pyz": zipped_bytes({"search.py": "wrong"}),
        ".venv/lib/search.py": "wrong",
        "venv/lib/python3.11/search.py": "wrong",
        "conda/conda-meta/history": "",
        "conda/lib/search.py": "wrong",
        "out/feedback.html": "<html>",
    }
    write_files(tmp_path, {"search.py": RIGHT_SEARCH, **clutter})
    assert list(read_submission(tmp_path)) == ["search.py"]
    assert run_grader("check", "game-search", cwd=tmp_path).returncode == 0


def test_work_inside_the_environments_own_folder_is_found(tmp_path):
    write_files(tmp_path, {"env/pyvenv.cfg": "", "env/search.py": WORK, "env/Scripts/a.py": ""})
    assert read_submission(tmp_path) == {"env/search.py": WORK}


def test_a_whole_environment_trips_no_limit():
    packages = {f"e/lib/site-packages/p{n // 50}/m{n}.py": "" for n in range(12_000)}
    huge = patched(
        zipped_bytes({"e/site-packages/a.so": "", **packages, "s.py": WORK}), 24, "<I", 3 << 30
    )
    assert unzipped(huge) == {"a.zip/s.py": WORK}


def test_a_missing_path_is_an_input_error(tmp_path):
    with pytest.raises(InputError, match="does not exist"):
        read_submission(tmp_path / "nowhere")


@posix_only
def test_links_and_pipes_are_never_opened(tmp_path):
    write_files(tmp_path, {"outside/secret.py": "secret", "ada/search.py": WORK})
    (tmp_path / "ada/helper.py").symlink_to(tmp_path / "outside/secret.py")
    (tmp_path / "ada/lib").symlink_to(tmp_path / "outside")
    (tmp_path / "ada/loop").symlink_to(tmp_path / "ada")
    os.mkfifo(tmp_path / "ada/pipe.py")
    contents = pickle.loads(pickle.dumps(read_submission(tmp_path / "ada")))
    assert contents == {"search.py": WORK}
    assert (
        "`helper.py` was left out: it is a symbolic link"
        in select_program(suite_of(), contents).notes[0]
    )
    assert contents.unopened.keys() == {"helper.py", "lib", "loop", "pipe.py"}


@posix_only
def test_a_name_that_is_not_utf_8_becomes_text(tmp_path):
    (tmp_path / os.fsdecode(b"caf\xe9.py")).write_bytes(WORK)
    assert read_submission(tmp_path) == {"café.py": WORK}


def test_an_unreadable_python_file_refuses_the_whole(tmp_path, monkeypatch):
    def denied(*_, **__):
        raise PermissionError(13, "Permission denied")

    write_files(tmp_path, {"search.py": WORK})
    monkeypatch.setattr(items, "open", denied, raising=False)
    with pytest.raises(Refused, match=r"`search.py` cannot be read \(Permission denied\)"):
        read_submission(tmp_path)


def test_a_link_in_a_zip_is_not_taken_for_code():
    link = patched(zipped_bytes({"search.py": "../other.py"}), 38, "<I", stat.S_IFLNK << 16)
    with pytest.raises(Refused, match="symbolic link"):
        select_program(suite_of(), {"a.zip": link})


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (patched(zipped_bytes({"search.py": WORK}), 8, "<H", 1), "password"),
        (patched(zipped_bytes({"search.py": WORK}), 16, "<I", 1), "damaged"),
        (patched(zipped_bytes({"search.py": bytes(20 << 20)}), 24, "<I", 10), "damaged"),
        (zipped_bytes({"search.py": WORK}, zipfile.ZIP_BZIP2), "unusual way"),
        (b"", "not a zip"),
    ],
    ids=["encrypted", "checksum", "understated size", "bzip2", "empty"],
)
def test_a_bad_zip_gives_its_reason_and_costs_no_other_file(content, reason):
    with pytest.raises(Refused, match=reason):
        select_program(suite_of(), {"a.zip": content})
    (note,) = select_program(suite_of(), {"a.zip": content, "search.py": WORK}).notes
    assert reason in note


@pytest.mark.parametrize("encoding", ["utf-8", "cp437"])
def test_a_zip_that_does_not_say_how_its_names_are_encoded(encoding):
    name = "núñez.py".encode(encoding)
    content = zipped_bytes({"x" * len(name): WORK}).replace(b"x" * len(name), name)
    assert unzipped(content) == {"a.zip/núñez.py": WORK}


def nested(depth):
    return zipped_bytes({"in.zip": nested(depth - 1)} if depth > 1 else {"search.py": WORK})


def test_zips_nest_up_to_the_limit():
    assert list(unzipped(nested(reading.DEEPEST_ZIP)).values()) == [WORK]


@pytest.mark.parametrize(
    ("make", "excess"),
    [
        (lambda: nested(reading.DEEPEST_ZIP + 1), "zips within zips"),
        (lambda: zipped_bytes({"a/" * 5000 + "search.py": ""}), "folders more than"),
        (lambda: zipped_bytes({f"{n}.py": "" for n in range(5001)}), "5,000 Python files"),
        (lambda: zipped_bytes({"a.py": bytes(5 << 20)}), "over 4 MB"),
        (lambda: zipped_bytes({f"{n}.py": bytes(4 << 20) for n in range(9)}), "32 MB of Python"),
        (lambda: patched(zipped_bytes({"a.ipynb": ""}), 24, "<I", 1 << 30), "MB of notebooks"),
        (lambda: patched(zipped_bytes({"b.zip": ""}), 24, "<I", 1 << 30), "MB of zips"),
        (lambda: b"PK\x01\x02" * 300_001, "300,000 zipped files"),
    ],
)
def test_past_a_limit_the_submission_is_refused(make, excess):
    with pytest.raises(Refused, match=excess):
        unzipped(make())


def test_a_crowd_of_other_files_is_refused_too(monkeypatch):
    monkeypatch.setattr(reading, "MOST_SEEN", 50)
    with pytest.raises(Refused, match="50 files and folders"):
        gather(in_memory({f"{n % 5}/{n}.png": b"" for n in range(50)}))


SAMPLE = zipped_bytes({"hw/search.py": WORK, "hw/in.zip": zipped_bytes({"é.py": "x = 1"})})


@settings(derandomize=True, max_examples=500, deadline=None, database=None)
@given(
    st.dictionaries(st.integers(0, len(SAMPLE) - 1), st.integers(0, 255), max_size=4),
    st.just(None) | st.integers(0, len(SAMPLE)),
)
def test_a_damaged_zip_gives_the_true_work_or_a_refusal(changes, length):
    content = bytes(changes.get(place, byte) for place, byte in enumerate(SAMPLE))[:length]
    try:
        program = select_program(suite_of(), {"a.zip": content})
    except Refused as refusal:
        assert str(refusal)
    else:
        assert program.files["search.py"] == WORK


STEPS = st.lists(st.sampled_from(["..", ".", "", "a", "C:", "b c"]), max_size=4)


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(st.lists(st.tuples(STEPS, st.sampled_from("/\\")), min_size=1, max_size=3))
def test_work_is_found_under_any_wrapping_and_no_path_leads_out(layers):
    name, content = "search.py", WORK
    for steps, slash in layers:
        name, content = "in.zip", zipped_bytes({slash.join([*steps, name]): content})
    ((path, found),) = gather(in_memory({name: content})).items()
    assert found == WORK
    assert not {"..", ".", ""} & set(path.replace("\\", "/").split("/"))
