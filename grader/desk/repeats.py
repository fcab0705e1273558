"""Answering a form that is sent twice, as by a double click, as it was answered the first time."""

from __future__ import annotations

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache, wraps
from typing import Any

from flask import Flask, g, redirect, request

from grader.core.files import digest_of
from grader.course.decisions.ledger import NOW
from grader.desk.desk import Desk

_FORMS_REMEMBERED = 200


@dataclass
class _Sent:
    """`action` is what the form saved, and `address` is where it led."""

    lock: threading.Lock = field(default_factory=threading.Lock)
    action: int = 0
    address: str = ""


def save_each_form_once(app: Flask, desk: Desk) -> None:
    looking_up = threading.Lock()

    @lru_cache(_FORMS_REMEMBERED)
    def sent_as(digest: str) -> _Sent:
        return _Sent()

    def is_repeat(sent: _Sent) -> bool:
        """A page that knew of the first save means a second, and so does one that was overruled."""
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
