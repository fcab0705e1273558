"""Who may reach the desk, and what a browser may do with its pages."""

from __future__ import annotations

import hmac
import re
from typing import Any

from flask import Flask, Response, request

# Any port, as a tunnel may end at another one.
_OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:\d{1,5})?")
_HEADERS = {
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}
# For all but our own pages, which set their own.
_INERT = "default-src 'none'; sandbox"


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
    """For a refusal that cannot show the form again, so that its text is not lost."""
    fields = request.form.items(multi=True)
    typed = [f"{name}: {text}" for name, text in fields if text and name not in ("seen", "work")]
    return "\n\n".join(["\nNothing was saved. This is what you sent:", *typed]) if typed else ""


def _refusal(words: str) -> Response:
    return Response(f"{words}\n", 403, mimetype="text/plain")
