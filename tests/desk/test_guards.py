import io
import re
import socket
import time
import zipfile
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, build_opener

import psutil
import pytest

from grader.desk.index import key_of
from tests.desk.classroom import pdf
from tests.lms.commands import run
from tests.pages.examples import SCRIPT


def test_every_address_needs_the_token(sam):
    known = {"key": key_of("s009"), "digest": "0", "number": 0, "rank": 1}
    app = sam.client.application
    for rule in app.url_map.iter_rules():
        path = rule.build({name: known[name] for name in rule.arguments})[1]
        for method in rule.methods:
            for query in ("", "?token=", "?token=secreT", "?token=é"):
                assert sam.client.open(path + query, method=method).status_code == 403, path


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:9000", "Origin": "http://localhost:9000"}, 303),
        ({"Host": "127.0.0.1:8000"}, 303),
        ({"Host": "desk.example"}, 403),
        ({"Host": "localhost.example", "Origin": "http://localhost.example"}, 403),
        ({"Origin": "http://desk.example"}, 403),
        ({"Origin": "http://localhost:9001"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_a_foreign_host_or_origin_is_refused_even_with_the_token(sam, headers, status):
    address = f"/students/{key_of('s009')}?token=secret"
    sent = sam.client.post(address, data={"seen": 0, "adjust": "-1"}, headers=headers)
    assert (sent.status_code, sam.desk.ledger.latest()) == (status, status == 303)


def test_a_form_with_an_old_token_saves_nothing_and_gives_back_what_was_typed(sam):
    sent = sam.client.post(f"/students/{key_of('s009')}?token=old", data={"comment": SCRIPT})
    assert (sent.status_code, sent.mimetype, sam.desk.ledger.latest()) == (403, "text/plain", 0)
    assert f"comment: {SCRIPT}" in sent.text


def test_a_desk_that_has_lost_its_database_gives_back_what_was_typed(sam):
    sam.decide("s009", {"adjust": "-1"})
    sam.desk.ledger.path.unlink()
    assert sam.get("/ping").status_code == 503
    sam.send("s009", {"comment": "Long words"}, 503)
    assert "grader restore" in sam.html and "Long words" in sam.html


@pytest.mark.parametrize("back", ["//desk.example/?a=b", "http://desk.example/?a", "/\\x?a=b"])
def test_a_form_never_leads_to_another_site(sam, back):
    sent = sam.client.post("/preferences?token=secret", data={"back": back})
    assert sent.location == "/?token=secret"


def test_what_was_handed_in_is_text_a_picture_or_a_download(room, sam):
    word = io.BytesIO()
    with zipfile.ZipFile(word, "w") as archive:
        archive.writestr("word/document.xml", "<w:p><w:t>Cuts &lt;b&gt;save</w:t></w:p>")
    inner = io.BytesIO()
    with zipfile.ZipFile(inner, "w") as archive:
        archive.writestr("hw/report.pdf", pdf("Zipped words"))
    files = {"a.html": SCRIPT, "b.svg": SCRIPT, "c.png": SCRIPT, "<img src=x>.txt": SCRIPT}
    files |= {"d.docx": word.getvalue(), "e.zip": inner.getvalue(), "f.pdf": "%PDF-1.4 cut short"}
    for name, content in files.items():
        room.write(f"class/s009/{name}", content)
    room.grade()
    told = sam.open("s009")
    assert told.count(SCRIPT) == 4 and "Cuts <b>save" in told and "cannot be drawn" in told
    assert sam.html.count("<script") == 1 and "<img src=x" not in sam.html
    (picture,) = re.findall(r'<img src="([^"]+)"[^>]* alt="Page 1. Zipped words"', sam.html)
    assert sam.client.get(picture).data.startswith(b"\x89PNG")
    for address in set(re.findall(r'href="([^"]+/files/[^"]+)"', sam.html)):
        headers = sam.client.get(address).headers
        assert headers["Content-Type"] == "application/octet-stream"
        assert headers["Content-Disposition"].startswith("attachment")
        assert "sandbox" in headers["Content-Security-Policy"]
    digest = sam.desk.record("s009").files["a.html"]
    assert sam.get(f"s009/files/{digest}/0").status_code == 404
    assert sam.get(f"s010/files/{digest}").status_code == 404


def test_it_listens_on_loopback_and_a_kill_loses_nothing_shown_as_saved(room):
    opener = build_opener(ProxyHandler({}))
    with room.served() as (process, address):
        parts = urlsplit(address)
        listening = psutil.Process(process.pid).net_connections()
        assert [each.laddr for each in listening] == [("127.0.0.1", parts.port)]
        assert "Needs a human" in opener.open(address).read().decode()
        screen = parts._replace(path=f"/students/{key_of('s009')}").geturl()
        assert "✓ Saved" in opener.open(screen, b"seen=0&mark/written.q1=7").read().decode()
        process.kill()
    assert "47 / 50" in run("show", room.out, "s009").out
    with room.served():
        deadline = time.monotonic() + 100
        while room.results()["s009"]["score"] is None and time.monotonic() < deadline:
            time.sleep(0.1)
    assert room.results()["s009"]["score"] == 47


def test_a_port_in_use_and_a_wrong_folder_are_named(room):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        ran = run("review", room.out, "--port", taken.getsockname()[1])
    assert (ran.status, "give another --port" in ran.err) == (2, True)
    assert "is not a folder that `grader grade --out` wrote" in run("review", room.path).err
