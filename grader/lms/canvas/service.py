"""One assignment in Canvas, through `canvasapi`."""

from __future__ import annotations

import contextlib
import json
from collections.abc import Iterator
from time import sleep
from typing import Any

import requests
from canvasapi import exceptions
from canvasapi.course import Course
from canvasapi.group import Group, GroupCategory
from canvasapi.requester import Requester
from canvasapi.submission import Submission as RemoteSubmission
from requests.adapters import HTTPAdapter

from grader.core.errors import InputError
from grader.core.text import clip
from grader.lms.canvas.address import TOKEN_VARIABLE, Address, is_private, origin
from grader.lms.canvas.records import (
    Assignment,
    Attachment,
    CanvasFailure,
    CurrentGroup,
    Submission,
)

_INCLUDE = ("user", "group", "submission_comments")

CONNECT_SECONDS, READ_SECONDS = 10.0, 60.0

_THROTTLED_WAITS = (1, 2, 4, 8, 16, 32, 60)
_FAILED_WAITS = (1, 2, 4)
_LONGEST_WAIT = 120


class Service:
    def __init__(self, address: Address, token: str) -> None:
        self.address = address
        self._token = token
        # `canvasapi` is not told the token: it would send it to any address that it is given.
        self._requester = Requester(address.site, "")
        for scheme in ("https://", "http://"):
            self._requester._session.mount(scheme, CanvasAdapter(address.site, token))
        self._course = Course(self._requester, {"id": address.course})
        with self._explained():
            try:
                self._remote = self._course.get_assignment(address.assignment)
            except (exceptions.ResourceDoesNotExist, exceptions.Unauthorized):
                raise InputError(
                    f"Canvas shows this token no assignment at {address}; check the address, "
                    "and that the token is of a teacher in that course"
                ) from None
            self.assignment = Assignment.model_validate(self._remote)
        if self.assignment.anonymize_students:
            raise InputError(
                f"`{self.assignment.name}` is graded anonymously, so Canvas hides whose work is "
                "whose; turn that off in the assignment's settings"
            )

    def submissions(self) -> list[Submission]:
        """A submission for each student, with work or without."""
        with self._explained():
            pages = self._remote.get_submissions(include=list(_INCLUDE))
            # Someone who enrols meanwhile shifts the pages, so that a student comes twice.
            return list({each.user_id: Submission.model_validate(each) for each in pages}.values())

    def submission(self, user_id: int) -> Submission:
        with self._explained():
            remote = self._remote.get_submission(user_id, include=list(_INCLUDE))
            return Submission.model_validate(remote)

    def groups(self) -> list[CurrentGroup] | None:
        """The groups as they are now, or None where each student is graded alone."""
        if not self.assignment.grades_groups:
            return None
        category = GroupCategory(self._requester, {"id": self.assignment.group_category_id})
        with self._explained():
            try:
                listed = list(category.get_groups())
            except (exceptions.Unauthorized, exceptions.Forbidden):
                raise InputError(
                    f"`{self.assignment.name}` is graded by group, and Canvas does not show this "
                    "token who is in each; use the token of someone who may manage groups"
                ) from None
            return [
                CurrentGroup(id=each.id, name=each.name, members=self.members(each.id))
                for each in listed
            ]

    def members(self, group_id: int) -> frozenset[int]:
        with self._explained():
            return frozenset(u.id for u in Group(self._requester, {"id": group_id}).get_users())

    def deducts_for_lateness(self) -> bool:
        """Canvas answers 404 for a course that has no late policy."""
        unshown = exceptions.ResourceDoesNotExist, exceptions.Unauthorized, exceptions.Forbidden
        with self._explained(), contextlib.suppress(*unshown):
            return bool(self._course.get_late_policy().late_submission_deduction_enabled)
        return False

    def download(self, attachment: Attachment) -> bytes:
        if not attachment.url:
            raise CanvasFailure(f"Canvas gives no address for {attachment.display_name}")
        with self._explained():
            content: bytes = self._requester.request("GET", _url=attachment.url).content
        if attachment.size not in (None, len(content)):
            raise CanvasFailure(
                f"{attachment.display_name} came as {len(content)} bytes, not {attachment.size}"
            )
        return content

    def upload_page(self, user_id: int, name: str, content: bytes) -> int:
        """Returns the file's id. `canvasapi`'s own upload posts a comment apart from the grade,
        always on the first attempt, so the three steps of an upload are taken here."""
        course, assignment = self.address.course, self.address.assignment
        endpoint = f"courses/{course}/assignments/{assignment}/submissions/{user_id}/comments/files"
        request = self._requester.request
        with self._explained():
            slot = _json(
                request("POST", endpoint, name=name, size=len(content), content_type="text/html")
            )
            fields = [*slot["upload_params"].items(), ("file", (name, content, "text/html"))]
            # A redirect to the third step is followed on the way; a 201 only names it.
            stored = request("POST", _url=slot["upload_url"], _kwargs=fields)
            if stored.status_code == 201 and "Location" in stored.headers:
                stored = request("GET", _url=stored.headers["Location"])
            return int(_json(stored)["id"])

    def grade(self, user_id: int, points: str, comment: dict[str, Any] | None) -> Submission:
        """The score and the comment go in one request. For a group, the answer may be another
        member's submission."""
        known = {"course_id": self.address.course, "assignment_id": self.address.assignment}
        remote = RemoteSubmission(self._requester, known | {"user_id": user_id})
        with self._explained():
            remote.edit(
                submission={"posted_grade": points},
                comment=comment or {},
                # Without this, 7 would be the grade named "7", in a scheme that has one.
                prefer_points_over_scheme=True,
            )
            return Submission.model_validate({**vars(remote), "attachments": ()})

    @contextlib.contextmanager
    def _explained(self) -> Iterator[None]:
        """Turn the libraries' errors into ours. Theirs can quote signed addresses, so few of their
        messages are passed on."""
        try:
            yield
        except exceptions.InvalidAccessToken:
            raise InputError(
                f"{self.address.site} does not accept the token in {TOKEN_VARIABLE}; it may have "
                "expired, or be for another site"
            ) from None
        except exceptions.CanvasException as error:
            said = " ".join(str(error).replace(self._token, "[token]").split())
            raise CanvasFailure(f"Canvas refused: {clip(said, 200)}") from None
        except requests.Timeout:
            raise CanvasFailure("Canvas did not answer in time") from None
        except requests.exceptions.SSLError:
            raise CanvasFailure("the site's certificate could not be verified") from None
        except (ValueError, LookupError, TypeError, AttributeError):
            raise CanvasFailure(
                f"{self.address.site} did not answer as Canvas does; use the address that your "
                "browser shows once you are logged in"
            ) from None
        except requests.RequestException:
            raise CanvasFailure(f"the connection to {self.address.site} failed") from None


def _json(response: requests.Response) -> Any:
    return json.loads(response.text.removeprefix("while(1);"))


class CanvasAdapter(HTTPAdapter):
    """What `canvasapi` leaves out: timeouts, back-off, and care over who is sent the token.

    `requests` passes every hop of a redirect through the adapter, so these rules hold for each.
    `urllib3.Retry` cannot do the back-off: Canvas throttles with a 403 that only its body tells
    from a refusal, and a write may be repeated after throttling but never after a failure.
    """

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
