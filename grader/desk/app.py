"""The desk as a web application, and serving it on this machine alone."""

from __future__ import annotations

import contextlib
import errno
import logging
import multiprocessing
import os
import secrets
import signal
import socket
from collections.abc import Callable

from flask import Flask, Response
from waitress.server import create_server

from grader.core.errors import InputError
from grader.core.text import printable
from grader.desk.desk import Desk
from grader.desk.guards import guard, save_each_form_once, what_was_typed
from grader.desk.views import fixing, lists, rubric, similar, student
from grader.desk.visit import Visit

_LARGEST_FORM = 16 << 20
_PORT_FILE = "desk-port.txt"


def create_app(desk: Desk, token: str) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.config.update(MAX_CONTENT_LENGTH=_LARGEST_FORM, MAX_FORM_MEMORY_SIZE=_LARGEST_FORM)
    app.extensions["desk"] = desk
    guard(app, token)
    for views in (lists, student, fixing, rubric, similar):
        app.register_blueprint(views.routes)
    app.add_url_rule("/ping", "ping", _ping)
    save_each_form_once(app, desk)
    app.register_error_handler(InputError, _refused)
    app.register_error_handler(OSError, _refused)
    return app


def _ping() -> Response:
    """A page calls this before it sends a form, to learn whether the desk can save it."""
    Visit()
    return Response(status=204)


def _refused(error: Exception) -> Response:
    try:
        known = error if isinstance(error, InputError) else InputError(str(error))
        return Visit().page("refused.html", known)
    except (InputError, OSError):
        return Response(f"{printable(str(error))}{what_was_typed()}\n", 503, mimetype="text/plain")


def _listener(port: int, desk: Desk) -> socket.socket:
    """With no port given, the last one is tried first, so that pages left open can still save."""
    if not port:
        for last in desk.folder.note(_PORT_FILE):
            with contextlib.suppress(OSError, OverflowError, ValueError):
                return socket.create_server(("127.0.0.1", int(last)))
    try:
        return socket.create_server(("127.0.0.1", port))
    except OSError as error:
        if error.errno not in (errno.EADDRINUSE, errno.EACCES):
            raise
        raise InputError(
            f"port {port} cannot be used ({os.strerror(error.errno)}); give another --port"
        ) from None


def serve(desk: Desk, port: int, announce: Callable[[str], None]) -> None:
    """Runs until Ctrl-C. `announce` is called with the address once the desk is listening."""
    token = secrets.token_urlsafe(24)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    listener = _listener(port, desk)
    desk.folder.keep_note(_PORT_FILE, [str(listener.getsockname()[1])])
    server = create_server(create_app(desk, token), sockets=[listener], threads=8)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    desk.publisher.start()
    try:
        with contextlib.suppress(KeyboardInterrupt):
            announce(f"http://127.0.0.1:{listener.getsockname()[1]}/?token={token}")
            server.run()
        desk.publisher.close()
    finally:
        # Otherwise the exit would wait for a comparison that nobody will see.
        for worker in multiprocessing.active_children():
            worker.kill()
