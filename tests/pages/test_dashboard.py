import re
import weakref
from dataclasses import replace

from grader.core.results import Result
from grader.pages.dashboard import Tally, histogram, percent, render_dashboard
from tests.pages.examples import about, entry, result_of


def tally_of(*entries):
    tally = Tally()
    for each in entries:
        tally.add(each)
    return tally


def section(page, name):
    inside = page.partition(f'id="{name}">')[2].partition("</section>")[0]
    return " ".join(re.sub(r"<[^>]+>", " ", inside).split())


def test_histogram_edges():
    assert histogram([-5, 0, 9.99, 10, 99.99, 100, 105], 100) == [3, 1, 0, 0, 0, 0, 0, 0, 0, 1, 2]
    assert histogram([0.99], 1.1).index(1) == 9


def test_one_student_in_thousands_is_not_rounded_away():
    assert [percent(part, 5000) for part in (0, 1, 2500, 4999, 5000)] == [0, 1, 50, 99, 100]


def test_family_rates_are_among_those_whose_code_ran():
    names = ["right", "right", "never prunes", "syntax error"]
    task = tally_of(*(entry("s", result_of(name)) for name in names)).tasks["alphabeta"]
    assert (task.students, task.passed, task.not_run, task.unnamed) == (4, 2, 1, 0)
    assert (task.passes["MIN cuts", "pruning"], task.judged["MIN cuts", "pruning"]) == (2, 3)
    assert task.passes["MIN cuts", "value"] == 3


def test_mistakes_count_students_and_the_commonest_comes_first_whatever_is_revealed():
    names = ["one ply too deep", "never prunes", "never prunes", "right"]
    page = render_dashboard(about("score"), (entry("s", result_of(name)) for name in names))
    text = section(page, "mistakes")
    assert re.findall(r"(\d+) students?", text) == ["2", "1"]
    assert "never-prunes in alphabeta (2), alphabeta_cutoff (2)" in text
    assert text.index("could not matter") < text.index("depth-off-by-one")


def test_what_needs_a_human():
    entries = [
        entry("fine", result_of("right")),
        entry("flagged", result_of("right"), attention=("Looks like a public solution.",)),
        entry("absent", Result("missing", None, 100, reason="two files fit")),
        entry("settled", Result("missing", None, 100, reason="a PDF"), score=50),
        entry("broken", Result("error", None, 100, reason="no room"), attention=("Ours: no room",)),
    ]
    page = render_dashboard(about(), entries)
    assert section(page, "human").partition("off this list. ")[2] == (
        "broken Ours: no room absent Nothing to grade: two files fit "
        "flagged Looks like a public solution. "
        "The code: grader show . flagged"
    )
    assert "It leaves out 2 with no score." in section(page, "scores")
    assert "<dt>Mean</dt><dd>83.33</dd>" in page


def test_sandbox_layers_are_counted():
    confined, bare = (replace(result_of("right"), sandbox=s) for s in (("landlock", "user"), ()))
    page = render_dashboard(about(), [entry("a", confined), entry("b", confined), entry("c", bare)])
    assert "2 submissions ran under these layers: landlock, user." in section(page, "sandbox")
    assert "1 submission ran with no confinement" in section(page, "sandbox")


def test_a_link_is_a_url():
    assert 'href="feedback/%C3%A9%20%231.html"' in render_dashboard(
        about(), [entry("é #1", result_of("right"))]
    )


def test_an_empty_class():
    assert "There are no submissions." in section(render_dashboard(about(), []), "human")


def test_results_are_not_kept():
    alive = weakref.WeakValueDictionary()

    def entries():
        for number in range(50):
            alive[number] = result = replace(result_of("never prunes"))
            assert len(alive) <= 2
            yield entry(f"s{number}", result)

    assert render_dashboard(about(), entries()).count('href="feedback/') == 50


def test_it_says_how_to_reach_the_code_and_settle_a_flag():
    flagged = entry("ada; ls", result_of("right"), attention=("Late.",))
    page = render_dashboard(about(), [flagged])
    assert "<code>grader review .</code>" in page and "grader show . &#39;ada; ls&#39;" in page


def test_an_absence_is_not_counted_as_a_submission():
    absent = replace(entry("s2", result_of("right")), absent=True)
    page = render_dashboard(about(), [entry("s1", result_of("right")), absent])
    assert "Submissions</dt><dd>1<" in page and "Handed in nothing</dt><dd>1<" in page
