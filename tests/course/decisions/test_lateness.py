import os

import pytest

LATE = '[late]\ndue = 2026-03-07 23:59\ntimezone = "America/New_York"\n'
PENALTY = LATE + "penalty_percent_per_day = 10\nmax_penalty_percent = 25\n"


def graded(course, settings, score=90, **details):
    course.configure(settings)
    course.download(ada=score)
    course.grade(details={"ada": details})
    return course.entries["ada"]


@pytest.mark.parametrize(
    ("submitted_at", "grace", "score"),
    [
        ("2026-03-08T04:59:59Z", 0, 90),
        ("2026-03-08T05:00:00Z", 0, 80),
        ("2026-03-07T23:59:30", 0, 90),
        ("2026-03-08T00:14:59", 15, 90),
        ("2026-03-08T00:15:00", 15, 80),
        # The clocks go forward that night, so 24 hours have not yet passed.
        ("2026-03-09T00:30:00", 0, 80),
        ("2026-03-09T01:00:00", 0, 70),
        ("2026-04-01T00:00:00+09:00", 0, 65),
    ],
)
def test_the_penalty(course, submitted_at, grace, score):
    entry = graded(course, PENALTY + f"grace_minutes = {grace}", submitted_at=submitted_at)
    assert (entry.score, entry.result.score) == (score, 90)
    assert entry.has_late_penalty == (score < 90)


def test_the_page_shows_the_raw_score_the_adjustment_and_the_reason(course):
    adjustment = graded(course, PENALTY, 87, submitted_at="2026-03-08T01:29:00").adjustment
    assert (adjustment.raw_score, adjustment.points) == (87, -10)
    page = course.folder.page("ada").read_text("utf-8")
    assert "8 March 2026, 01:29 EST, 1 hour 30 minutes late" in page
    assert all(figure in page for figure in ("87", "77"))


def test_no_grade_goes_below_zero(course):
    assert graded(course, PENALTY, 4, submitted_at="2026-03-08T12:00:00").score == 0


def test_the_penalty_is_off_by_default(course):
    entry = graded(course, LATE, submitted_at="2026-03-10T12:00:00")
    assert (entry.score, entry.adjustment) == (90, None)
    assert "late; no penalty is set" in course.attention("ada")


def test_late_with_no_time_is_for_a_human_who_can_give_one(course):
    assert graded(course, PENALTY, late=True).score is None
    assert "gives no time" in course.attention("ada")
    course.adjust("id,submitted\nada,2026-03-08 09:00\n")
    assert graded(course, PENALTY, late=True).score == 80
    assert (course.jobs, course.attention("ada")) == ({}, "")


def test_late_with_no_time_holds_nobody_back_where_lateness_is_free(course):
    assert graded(course, LATE, late=True).score == 90
    assert "gives no time" in course.attention("ada")


def test_a_file_s_modification_time_is_never_used(course):
    graded(course, PENALTY)
    os.utime(course.path / "download/ada/search.py", (2e9, 2e9))
    assert "no time for 1 submission" in course.grade()
    assert course.scores == {"ada": 90}


def test_a_penalty_that_the_lms_disputes_is_flagged(course):
    graded(course, PENALTY, submitted_at="2026-03-08T12:00:00", late=False)
    assert "the LMS calls this on time" in course.attention("ada")


@pytest.mark.parametrize(
    ("extension", "score"),
    [("2026-03-10", 90), ("3 days", 90), ("2 days", 80), ("48h", 90), ("1d", 70)],
)
def test_extensions(course, extension, score):
    course.adjust(f"id,extension\nada,{extension}\n")
    entry = graded(course, PENALTY, submitted_at="2026-03-10T00:30:00")
    assert (entry.score, entry.has_late_penalty) == (score, score < 90)
    assert entry.adjustment.reasons[0].startswith("You had an extension until")


def test_a_new_policy_regrades_nobody_and_says_who_moved(course):
    graded(course, LATE, submitted_at="2026-03-08T12:00:00")
    course.configure(PENALTY)
    assert "ada: 90 -> 80" in course.grade()
    assert course.jobs == {}
