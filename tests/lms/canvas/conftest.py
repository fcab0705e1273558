import pytest

from tests.downloads import CLASS, NOOR
from tests.lms.canvas.server import TOKEN, running


@pytest.fixture
def waits(monkeypatch):
    """Each back-off, in seconds. None is really waited for."""
    asked = []
    monkeypatch.setattr("grader.lms.canvas.service.sleep", asked.append)
    return asked


@pytest.fixture
def canvas(monkeypatch, waits):
    """The invented class's course. Every test also checks where the token went."""
    monkeypatch.setenv("CANVAS_TOKEN", TOKEN)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with running() as canvas:
        for person in (*CLASS, NOOR):
            canvas.enrol(person)
        for person in CLASS:
            for time, files in person.attempts:
                canvas.hand_in([person], time, files, person.late)
        yield canvas
    for request in canvas.requests:
        assert TOKEN not in f"{request.path} {request.query} {request.body}"
        assert request.site == "canvas" or "Authorization" not in request.headers
