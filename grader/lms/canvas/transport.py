"""What `canvasapi` leaves out: timeouts, back-off, and care over who is sent the token.

`requests` passes every hop of a redirect through the adapter, so these rules hold for each.
"""

from __future__ import annotations

import contextlib
from time import sleep
from typing import Any

import requests
from requests.adapters import HTTPAdapter

from grader.lms.canvas.address import is_private, origin
from grader.lms.canvas.records import CanvasFailure

CONNECT_SECONDS, READ_SECONDS = 10.0, 60.0

_THROTTLED_WAITS = (1, 2, 4, 8, 16, 32, 60)
_FAILED_WAITS = (1, 2, 4)
_LONGEST_WAIT = 120


class CanvasAdapter(HTTPAdapter):
    def __init__(self, site: str, token: str) -> None:
        super().__init__()
        self._origin = origin(site)
        self._token = token

    def send(
        self, request: requests.PreparedRequest, *args: Any, **options: Any
    ) -> requests.Response:
        url = request.url or ""
        if not is_private(url):
            raise CanvasFailure("Canvas pointed to an address that is not https")
        request = request.copy()
        request.headers.pop("Authorization", None)
        is_upload = str(request.headers.get("Content-Type")).startswith("multipart/")
        if origin(url) == self._origin and not is_upload:
            request.headers["Authorization"] = f"Bearer {self._token}"
        options["timeout"] = CONNECT_SECONDS, READ_SECONDS

        throttled_waits = list(_THROTTLED_WAITS)
        # A write that failed may have been carried out all the same, so it is never repeated.
        failed_waits = list(_FAILED_WAITS) if request.method == "GET" else []
        while True:
            try:
                response = super().send(request, *args, **options)
                # Read here, so that an answer that breaks off is tried again too.
                body = response.content
            except requests.RequestException as error:
                if not failed_waits or isinstance(error, requests.exceptions.SSLError):
                    raise
                sleep(failed_waits.pop(0))
                continue
            if _is_throttled(response.status_code, body):
                if not throttled_waits:
                    raise CanvasFailure("Canvas is still throttling requests; wait a while")
                sleep(max(throttled_waits.pop(0), _asked_wait(response)))
            elif response.status_code >= 500 and failed_waits:
                sleep(failed_waits.pop(0))
            else:
                return response


def _is_throttled(status: int, body: bytes) -> bool:
    return status == 429 or (status == 403 and b"rate limit exceeded" in body.lower())


def _asked_wait(response: requests.Response) -> int:
    with contextlib.suppress(ValueError):
        return min(int(response.headers.get("Retry-After", "")), _LONGEST_WAIT)
    return 0
