"""What every request passes through: who may reach the desk, what a browser may do with its pages,
and that a form sent twice is saved once.
"""

from __future__ import annotations

import hmac
import re
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache, wraps
from typing import Any

from flask import Flask, Response, g, redirect, request

from grader.core.files import digest_of
from grader.course.decisions.ledger import NOW
from grader.desk.desk import Desk

# Any port, as a tunnel may end at another one.
_OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:\d{1,5})?")
_HEADERS = {
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}
# The policy for everything but the desk's own pages, which use `page_policy`.
_INERT = "default-src 'none'; sandbox"
_FORMS_REMEMBERED = 200


def guard(app: Flask, token: str) -> None:
    """The token travels in every address. A cookie would be sent to every other port too."""

    @app.before_request
    def refuse_strangers() -> Response | None:
        host, origin = request.headers.get("Host", ""), request.headers.get("Origin")
        if not _OWN_HOST.fullmatch(host.lower()):
            return _refusal("The desk answers only at 127.0.0.1 and localhost.")
        if origin is not None and origin != f"http://{host}":
            return _refusal("The desk takes no request from another site.")
        if not hmac.compare_digest(request.args.get("token", "").encode(), token.encode()):
            words = "Open the whole address that `grader review` printed, with its token."
            return _refusal(words + what_was_typed())
        return None

    @app.url_defaults
    def add_token(endpoint: str, values: dict[str, Any]) -> None:
        values["token"] = token

    @app.after_request
    def restrict(response: Response) -> Response:
        response.headers.update(_HEADERS)
        response.headers.setdefault("Content-Security-Policy", _INERT)
        return response


def page_policy(script_digest: str) -> str:
    return (
        f"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{script_digest}'; "
        "img-src 'self' data:; connect-src 'self'; base-uri 'none'; form-action 'self'; "
        "frame-ancestors 'none'"
    )


def what_was_typed() -> str:
    """The sent form as plain text, so that nothing is lost when it cannot be shown again."""
    fields = request.form.items(multi=True)
    typed = [f"{name}: {text}" for name, text in fields if text and name not in ("seen", "work")]
    return "\n\n".join(["\nNothing was saved. This is what you sent:", *typed]) if typed else ""


def _refusal(words: str) -> Response:
    return Response(f"{words}\n", 403, mimetype="text/plain")


@dataclass
class _Sent:
    """`action` is what the form saved, and `address` is where it led."""

    lock: threading.Lock = field(default_factory=threading.Lock)
    action: int = 0
    address: str = ""


def save_each_form_once(app: Flask, desk: Desk) -> None:
    """A form that is sent twice, as by a double click, gets the answer that it got first."""
    looking_up = threading.Lock()

    @lru_cache(_FORMS_REMEMBERED)
    def sent_as(digest: str) -> _Sent:
        return _Sent()

    def is_repeat(sent: _Sent) -> bool:
        """It is a new save if its page knew of the first, or the first has been changed since."""
        if sent.action <= max(request.form.get("seen", 0, type=int), 0):
            return False
        saved = desk.ledger.changes(sent.action, sent.action)
        return saved.keys().isdisjoint(desk.ledger.changes(sent.action + 1, NOW))

    def once(view: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(view)
        def answer(**arguments: Any) -> Any:
            if request.method != "POST":
                return view(**arguments)
            form = request.path, request.headers.get("Cookie"), list(request.form.lists())
            with looking_up:
                sent = sent_as(digest_of(form))
            with sent.lock:
                if is_repeat(sent):
                    return redirect(sent.address, 303)
                response = view(**arguments)
                sent.action, sent.address = g.get("saved", 0), response.location
                return response

        return answer

    app.view_functions.update({name: once(view) for name, view in app.view_functions.items()})
