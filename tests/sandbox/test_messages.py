"""Nothing that a child says is taken on trust."""

import contextlib
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.core.case import Outcome
from grader.core.text import printable
from grader.sandbox import messages
from grader.sandbox.child import wire
from grader.sandbox.child.plain import plain
from tests.support import grade_source, suite_of

KEYS = (
    "answer error output memory type text frames notes unreadable line file binds dict set repr "
    "repairs function opened clues adapter recording values moments files lines whole"
)
json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from(KEYS.split()), inner)
    ),
    max_leaves=12,
)
seeded = settings(derandomize=True, max_examples=200, deadline=None)


@seeded
@given(st.binary(max_size=40) | json_values.map(lambda value: json.dumps(value).encode()))
def test_any_message_is_understood_or_called_garbled(payload):
    with contextlib.suppress(messages.Garbled):
        assert isinstance(messages.to_loaded(messages.parse(payload), "f.py"), messages.Loaded)
    with contextlib.suppress(messages.Garbled):
        run = messages.to_run(messages.parse(payload), ())
        assert printable(run.output + run.error_text) == run.output + run.error_text


@seeded
@given(json_values)
def test_no_answer_earns_a_value_without_reads_or_troubles_the_judge(answer):
    part = suite_of().tasks[1]
    case, run = part.cases[0], messages.to_run({"answer": answer}, ())
    assert not part.judge.assess(case, run).verdict.marks["value"].passed
    assert part.judge.assess(case, run).finding("value").problem


@pytest.mark.parametrize(
    "payload",
    [
        b"[" * 100_000,
        b'{"answer":' + b"[" * 500 + b"]" * 500 + b"}",
        b'{"answer":1' + b"0" * 400 + b"}",
    ],
    ids=["unclosed", "deep", "huge number"],
)
def test_what_would_overflow_is_garbled(payload):
    with pytest.raises(messages.Garbled):
        messages.parse(payload)


def test_plain_data_keeps_its_meaning():
    import collections
    import fractions

    import numpy

    pair = collections.namedtuple("Pair", "value move")(numpy.int64(3), numpy.str_("A-B"))
    value = [pair, numpy.eye(2), {1: (2,)}, {3}, fractions.Fraction(1, 4), numpy.bool_(True)]
    expected = [[3, "A-B"], [[1, 0], [0, 1]], {"dict": [[1, [2]]]}, {"set": [3]}, 0.25, True]
    assert json.dumps(plain(value)) == json.dumps(expected).replace(
        "[[1, 0], [0, 1]]", "[[1.0, 0.0], [0.0, 1.0]]"
    )
    assert messages.to_run({"answer": plain(object())}, ()).outcome is Outcome.RETURNED


@pytest.mark.parametrize("place", [["f.py", 1], ["f.py", "1", "f"], [1, 1, "f"], "abc", None])
def test_a_malformed_frame_or_repair_is_garbled(place):
    with pytest.raises(messages.Garbled):
        messages.to_run({"error": {"type": "", "text": "", "frames": [place]}}, ())
    with pytest.raises(messages.Garbled):
        messages.to_loaded({"function": "found", "notes": [], "repairs": [place]}, "f.py")


def frame(payload):
    return wire.HEADER.pack(wire.MESSAGE, len(payload)) + payload


@pytest.mark.parametrize(
    "forgery",
    [
        frame(b'{"answer":[3,"A-B"]}') * 100,
        frame(b'{"score":100,"status":"graded"}'),
        frame(b'{"error":{"type":"x","text":"y","frames":[["/etc/passwd",1,"f"]]}}'),
        wire.HEADER.pack(wire.READ, 10**6),
        wire.HEADER.pack(wire.READ, 1) * 1000,
        wire.HEADER.pack(wire.MESSAGE, 2**31),
        wire.HEADER.pack(wire.STATEMENT, 2**32 - 1) * 100,
        wire.HEADER.pack(wire.REREAD, 4) + bytes(4),
        wire.HEADER.pack(wire.QUESTION, 14) + b'["minimax", 0]',
        bytes(range(256)),
    ],
    ids=[
        "answers",
        "score",
        "frames",
        "range",
        "repeats",
        "length",
        "statement",
        "reread",
        "ask",
        "noise",
    ],
)
@pytest.mark.parametrize("when", ["forge()", "def minimax(game, state): forge()"])
def test_forged_messages_earn_nothing(forgery, when):
    source = f"""
import os, stat
def forge():
    for descriptor in range(3, 20):
        try:
            if stat.S_ISFIFO(os.fstat(descriptor).st_mode): os.write(descriptor, {forgery!r})
        except OSError: pass
{when}
"""
    result = grade_source(source)
    assert (result.status, result.score) == ("graded", 0)
    assert all(not task.finding or len(task.finding.traceback) <= 2 for task in result.tasks)
