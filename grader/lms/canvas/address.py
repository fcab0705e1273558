"""Which assignment is meant, and the token that opens it."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass
from urllib.parse import urlsplit

from grader.core.errors import InputError

TOKEN_VARIABLE = "CANVAS_TOKEN"

_EXAMPLE = "https://canvas.example.edu/courses/12/assignments/812"
_THIS_MACHINE = ("127.0.0.1", "::1", "localhost")
_PORTS = {"https": 443, "http": 80}


@dataclass(frozen=True)
class Address:
    site: str
    course: int
    assignment: int

    def __str__(self) -> str:
        return f"{self.site}/courses/{self.course}/assignments/{self.assignment}"


def parse_address(url: str) -> Address:
    """Read the URL of the assignment's page, as a browser shows it. No message repeats a refused
    URL, as it may hold a secret."""
    url = url.strip()
    url = url if "://" in url else f"https://{url}"
    try:
        parts, (scheme, host, port) = urlsplit(url), origin(url)
    except ValueError:
        raise InputError(f"that is not a web address; give one like {_EXAMPLE}") from None
    path = re.fullmatch(r"/courses/([0-9]+)/assignments/([0-9]+)(/.*)?", parts.path)
    if not (path and host) or "@" in parts.netloc:
        raise InputError(f"give the address of the assignment's page in Canvas, like {_EXAMPLE}")
    if not is_private(url):
        raise InputError("the address must start with https://, or anyone could read the token")
    site = parts.netloc.lower()
    if port == _PORTS[scheme]:
        site = site.removesuffix(f":{port}")
    return Address(f"{scheme}://{site}", int(path[1]), int(path[2]))


def origin(url: str) -> tuple[str, str, int | None]:
    parts = urlsplit(url)
    return parts.scheme, parts.hostname or "", parts.port or _PORTS.get(parts.scheme)


def is_private(url: str) -> bool:
    """Whether nobody on the network can read what is sent there."""
    scheme, host, _ = origin(url)
    return scheme == "https" or (scheme == "http" and host in _THIS_MACHINE)


def read_token() -> str:
    token = os.environ.get(TOKEN_VARIABLE, "").strip()
    if not token:
        raise InputError(
            f"set the environment variable {TOKEN_VARIABLE} to an access token; Canvas makes one "
            "under Account > Settings > New Access Token"
        )
    if not re.fullmatch(r"[!-~]+", token):
        raise InputError(f"{TOKEN_VARIABLE} holds a space or another stray character; set it again")
    return token
