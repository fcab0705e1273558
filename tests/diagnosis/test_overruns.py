"""A call that breaks a limit. Every loop here ends by itself, should the limit not hold."""

import pytest

from grader.assignment.loading import load_assignment
from tests.sandbox.programs import around
from tests.support import grade_source, linux_only, run_snippet, task_of

SPINS = """turns = 0
    print("about to spin")
    while turns < 10**8:
        turns += 1
        left = 10**8 - turns"""
GROWS = """kept = []
    for _ in range(1500):
        kept.append(bytes(1 << 20))"""
WAITS = "threading.Event().wait(20)"


def failure(body):
    source = around("import threading", body)
    return source, task_of(grade_source(source, cpu_seconds=0.5), "minimax").finding


@pytest.mark.slow
def test_a_loop_that_does_not_end_is_shown_whole_with_its_last_output(tmp_path):
    source, finding = failure(SPINS)
    assert [line.text for line in finding.traceback] == ["while turns < 10**8:"]
    assert [line.text.strip() for line in finding.loop][1:] == [
        "turns += 1",
        "left = 10**8 - turns",
    ]
    assert "loop to end" in finding.limit_advice[0]
    assert (finding.output.strip(), finding.output_is_end) == ("about to spin", True)
    assert finding.snippet.startswith("# Warning: this call hangs")
    ran = run_snippet(
        finding.snippet, load_assignment("game-search"), {"search.py": source}, tmp_path
    )
    assert "Timeout" in ran.stderr and "in minimax" in ran.stderr


@linux_only
def test_a_list_that_grows_is_shown_and_its_snippet_runs_out_of_memory(tmp_path):
    source = around("", GROWS)
    finding = task_of(grade_source(source), "minimax").finding
    assert [line.text for line in finding.traceback] == ["kept.append(bytes(1 << 20))"]
    assert "The limit is 512 MB." in finding.evidence
    assert "never emptied" in finding.limit_advice[-1]
    script = finding.snippet.replace("dump_traceback_later(1,", "dump_traceback_later(60,")
    ran = run_snippet(script, load_assignment("game-search"), {"search.py": source}, tmp_path)
    assert "MemoryError" in ran.stderr


@pytest.mark.slow
def test_a_wait_is_shown_with_its_line():
    _, finding = failure(WAITS)
    assert [line.text for line in finding.traceback] == [WAITS]
    assert "pause or a wait" in finding.limit_advice[0]
