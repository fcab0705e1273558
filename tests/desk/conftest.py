import html
import re
import shutil
from html.parser import HTMLParser

import pytest

from grader.course.publishing import entries
from grader.course.store.folder import OutputFolder
from grader.desk.app import create_app
from grader.desk.desk import Desk
from grader.desk.index import key_of
from tests.desk.classroom import Classroom
from tests.pages.conftest import axe_source, browser  # noqa: F401


class _Forms(HTMLParser):
    """What a browser would send for each form, by the form's id or else by its place."""

    def __init__(self, page):
        super().__init__()
        self.forms, self._form, self._open = {}, None, None
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        known = dict(attributes)
        if tag == "form":
            self._form = known.get("id", len(self.forms))
        fields = self.forms.setdefault(known.get("form", self._form), {})
        is_unticked = known.get("type") == "checkbox" and "checked" not in known
        if tag in ("input", "textarea", "select") and "name" in known and not is_unticked:
            fields.setdefault(known["name"], []).append(known.get("value", ""))
            self._open = (tag, fields[known["name"]])
        elif tag == "option" and "selected" in known:
            self._open[1][-1] = known["value"]

    def handle_data(self, data):
        if self._open and self._open[0] == "textarea":
            self._open[1][-1] += data

    def handle_endtag(self, tag):
        if tag == "textarea":
            self._open = None


class Staff:
    """One person at the desk. A form is sent with what the page that they last opened knew."""

    def __init__(self, room, who):
        self.desk = Desk(OutputFolder(room.out))
        self.desk.worker.run = self.desk.comparer.run = lambda work, *arguments: work(*arguments)
        self.client = create_app(self.desk, "secret").test_client()
        self.client.set_cookie("grader-who", who)
        self.hidden = {}

    def get(self, path, **query):
        return self.client.get(self._path(path), query_string={"token": "secret", **query})

    def open(self, path, **query):
        """The page's words. A path that starts with no slash starts with a student's id."""
        return self._read(self.get(path, **query), 200)

    def send(self, path, fields, status=200, **query):
        query = {"token": "secret", **query}
        data = self.hidden | fields
        sent = self.client.post(
            self._path(path), query_string=query, data=data, follow_redirects=True
        )
        return self._read(sent, status)

    def form(self, field):
        """The fields of the open page's first form that has this one."""
        return next(fields for fields in _Forms(self.html).forms.values() if field in fields)

    def save(self, student, typed=(), status=200, **query):
        """The whole of the open screen's form, as a browser sends it."""
        fields, typed = _Forms(self.html).forms["marks"], dict(typed)
        touched = {key.partition("/")[2] or key.partition("/")[0] for key in typed}
        fields["unconfirmed"] = [n for n in fields.get("unconfirmed", ()) if n not in touched]
        return self.send(student, fields | typed, status, **query)

    def press(self, student, flag):
        """The first button beside the flag that has these words."""
        self.open(student)
        found = re.search(rf'{flag}[^\n]*\n[^\n]*name="settle" value="(\w+)"', self.html)
        return self.save(student, {"settle": found[1]})

    def decide(self, student, fields, status=200):
        self.open(student.partition("/")[0])
        return self.send(student, fields, status)

    def undo(self, action=None, status=200):
        return self.send("/undo", {"action": action or self.desk.ledger.latest()}, status)

    def entry(self, student):
        return next(each for each in entries(self.desk.folder) if each.student.id == student)

    def _path(self, path):
        student, slash, rest = path.partition("/")
        return f"/students/{key_of(student)}{slash}{rest}" if student else path

    def _read(self, response, status):
        expected = status if isinstance(status, tuple) else (status,)
        assert response.status_code in expected, response.text.partition("<main>")[2][:1000]
        self.status = response.status_code
        self.html = response.text
        self.hidden = dict(re.findall(r'name="(seen|work)" value="(\w*)"', self.html))
        body = self.html.partition("<main>")[2].partition("</main>")[0]
        return " ".join(html.unescape(re.sub(r"<[^>]*>", "", body)).split())


@pytest.fixture(scope="session")
def graded_once(tmp_path_factory):
    return Classroom(tmp_path_factory.mktemp("classroom")).make(10).path


@pytest.fixture
def room(graded_once, tmp_path):
    return Classroom(shutil.copytree(graded_once, tmp_path / "course"))


@pytest.fixture
def staff(room):
    """Each has a desk of their own on the one folder."""
    return lambda who: Staff(room, who)


@pytest.fixture
def sam(staff):
    return staff("Sam")
