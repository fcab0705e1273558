"""A stand-in for Canvas and its file store, on two loopback ports.

Grades, groups and comments follow Canvas's source: `SubmissionsApiController#update`, and the
assignment's `grade_student`, `submit_homework`, `update_submission` and `interpret_grade`.
"""

import contextlib
import json
import re
import threading
from dataclasses import dataclass, field
from email.parser import BytesParser
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from urllib.parse import parse_qs, urlsplit

TOKEN = "7~invented0token0for0tests"
TEACHER = 1
ASSIGNMENT = "/api/v1/courses/12/assignments/812"
PAGE_SIZE = 2
NOT_FOUND = 404, {"errors": [{"message": "The specified resource does not exist."}]}, {}


@dataclass
class Request:
    site: str
    method: str
    path: str
    headers: dict
    query: dict
    body: bytes

    @property
    def form(self):
        return parse_qs(self.body.decode())


@dataclass
class Canvas:
    """`interfere(request, serve)` answers in the server's place: (status, body, headers), or
    None to drop the connection. `upload_ends` is the status of an upload's second step.
    `groups` has each group's members as they are now, and `scheme` each grade's percentage."""

    assignment: dict = field(
        default_factory=lambda: {"id": 812, "course_id": 12, "name": "HW 3", "points_possible": 25}
    )
    submissions: dict = field(default_factory=dict)
    files: dict = field(default_factory=dict)
    confirmed: set = field(default_factory=set)
    requests: list = field(default_factory=list)
    sites: dict = field(default_factory=dict)
    ids: count = field(default_factory=lambda: count(99300))
    upload_ends: int = 302
    groups: dict = field(default_factory=dict)
    scheme: dict = field(default_factory=dict)
    late_policy: dict | None = None

    @property
    def url(self):
        return f"{self.sites['canvas']}/courses/12/assignments/812"

    def interfere(self, request, serve):
        return serve(request)

    def enrol(self, person):
        user = {"name": person.name, "sis_user_id": person.sis_id, "login_id": person.login}
        self.submissions[person.canvas_id] = {
            "user_id": int(person.canvas_id),
            "assignment_id": 812,
            "user": user,
            "attempt": None,
            "submitted_at": None,
            "score": None,
            "entered_score": None,
            "group": {"id": None, "name": None},
            "excused": None,
            "posted_at": None,
            "points_deducted": None,
            "submission_comments": [],
        }

    def hand_in(self, people, time, files, late=False):
        attachments = []
        for name, content in files.items():
            self.files[id := next(self.ids)] = content
            url = f"{self.sites['canvas']}/files/{id}/download?verifier=v"
            attachments.append({"id": id, "display_name": name, "size": len(content), "url": url})
        for person in people:
            submission = self.of(person)
            submission |= {"attachments": attachments, "submitted_at": f"{time:%Y-%m-%dT%H:%M:%SZ}"}
            submission |= {"attempt": (submission["attempt"] or 0) + 1, "late": late}
            submission["group"] = self._group_of(person.canvas_id)[0]

    def join(self, group, *people):
        """Their submissions keep naming the old group. None is no group."""
        self.assignment["group_category_id"] = 3
        moving = {person.canvas_id for person in people}
        self.groups = {id: members - moving for id, members in self.groups.items()}
        if group:
            self.groups[group] = self.groups.get(group, set()) | moving

    def _group_of(self, user):
        for id, members in self.groups.items():
            if user in members:
                return {"id": id, "name": f"Team_{id}"}, sorted(members)
        return {"id": None, "name": None}, [user]

    def of(self, person):
        return self.submissions[person.canvas_id]

    def comments(self, person):
        return self.of(person)["submission_comments"]

    def writes(self):
        return [request for request in self.requests if request.method != "GET"]

    def serve(self, request):
        if request.site == "store":
            return self._store(request)
        if request.headers.get("Authorization") != f"Bearer {TOKEN}":
            errors = {"errors": [{"message": "Invalid access token."}]}
            return 401, errors, {"WWW-Authenticate": 'Bearer realm="canvas-lms"'}
        for method, pattern, answer in (
            ("GET", ASSIGNMENT, lambda request: (200, self.assignment, {})),
            ("GET", ASSIGNMENT + "/submissions", self._page),
            ("GET", ASSIGNMENT + r"/submissions/(\d+)", self._one),
            ("PUT", ASSIGNMENT + r"/submissions/(\d+)", self._grade),
            ("POST", ASSIGNMENT + r"/submissions/(\d+)/comments/files", self._slot),
            ("GET", "/api/v1/courses/12/late_policy", self._late_policy),
            ("GET", "/api/v1/group_categories/3/groups", self._groups),
            ("GET", r"/api/v1/groups/(\d+)/users", self._members),
            ("GET", r"/api/v1/files/(\d+)/create_success", self._confirm),
            ("GET", r"/files/(\d+)/download", self._download),
        ):
            if method == request.method and (found := re.fullmatch(pattern, request.path)):
                return answer(request, *found.groups())
        return NOT_FOUND

    def _late_policy(self, request):
        return (200, {"late_policy": self.late_policy}, {}) if self.late_policy else NOT_FOUND

    def _groups(self, request):
        return self._paged(request, [{"id": id, "name": f"Team_{id}"} for id in self.groups])

    def _members(self, request, id):
        return self._paged(request, [{"id": int(user)} for user in sorted(self.groups[int(id)])])

    def _shown(self, request, submission):
        left_out = {"user", "group", "submission_comments"} - {*request.query.get("include[]", ())}
        return {key: value for key, value in submission.items() if key not in left_out}

    def _page(self, request):
        return self._paged(request, [self._shown(request, s) for s in self.submissions.values()])

    def _paged(self, request, everything):
        start = int(request.query.get("page", [0])[0])
        include = "".join(f"&include%5B%5D={each}" for each in request.query.get("include[]", ()))
        here = f"{self.sites['canvas']}{request.path}?page="
        links = f'<{here}0{include}>; rel="first"'
        if start + PAGE_SIZE < len(everything):
            links += f',<{here}{start + PAGE_SIZE}{include}>; rel="next"'
        return 200, everything[start : start + PAGE_SIZE], {"link": links}

    def _one(self, request, user):
        return 200, self._shown(request, self.submissions[user]), {}

    def _grade(self, request, user):
        form = {name: values[0] for name, values in request.form.items()}
        files = [int(id) for id in request.form.get("comment[file_ids][]", ())]
        if not self.confirmed.issuperset(files):
            return 400, {"errors": [{"message": "unknown file"}]}, {}
        group, members = self._group_of(user)
        graded = [user] if self.assignment.get("grade_group_students_individually") else members
        graded = [each for each in graded if each == user or not self.submissions[each]["excused"]]
        for each in graded:
            self._score(self.submissions[each], form)
            self.submissions[each]["group"] = group
        # From here on Canvas speaks of the first who was graded, whoever was asked for.
        first = graded[0]
        if "comment[text_comment]" in form:
            attempt = int(form.get("comment[attempt]", 1))
            for each in members if form.get("comment[group_comment]") == "true" else [first]:
                if attempt > (self.submissions[each]["attempt"] or 1):
                    return 400, {"errors": {"attempt": "is larger than the number of attempts"}}, {}
                comment = {"id": next(self.ids), "author_id": TEACHER, "files": files}
                comment |= {"comment": form["comment[text_comment]"], "attempt": attempt}
                self.submissions[each]["submission_comments"].append(comment)
                self.submissions[each]["group"] = group
        return 200, self._shown(request, self.submissions[first]), {}

    def _score(self, submission, form):
        score = float(form["submission[posted_grade]"])
        if score in self.scheme and form.get("prefer_points_over_scheme") != "true":
            score = self.assignment["points_possible"] * self.scheme[score] / 100
        deducts = (self.late_policy or {}).get("late_submission_deduction_enabled")
        deducted = (2 if deducts else 0) if submission.get("late") else None
        submission |= {"entered_score": score, "score": score - (deducted or 0)}
        submission |= {"points_deducted": deducted, "excused": False}
        if not self.assignment.get("post_manually"):
            submission["posted_at"] = submission["posted_at"] or "2026-03-10T12:00:00Z"

    def _slot(self, request, user):
        fields = {"key": str(next(self.ids)), "size": request.form["size"][0]}
        return 200, {"upload_url": f"{self.sites['store']}/upload", "upload_params": fields}, {}

    def _confirm(self, request, id):
        self.confirmed.add(int(id))
        return 200, f'while(1);{{"id": {id}}}'.encode(), {}

    def _download(self, request, id):
        return 302, b"", {"Location": f"{self.sites['store']}/{id}?signature=signed-secret"}

    def _store(self, request):
        if request.method == "GET":
            return 200, self.files[int(request.path[1:])], {}
        head = f"Content-Type: {request.headers['Content-Type']}\r\n\r\n".encode()
        parts = {
            part.get_param("name", header="content-disposition"): part.get_payload(decode=True)
            for part in BytesParser().parsebytes(head + request.body).get_payload()
        }
        if list(parts) != ["key", "size", "file"] or int(parts["size"]) != len(parts["file"]):
            return 400, b"the policy does not match", {}
        self.files[id := int(parts["key"])] = parts["file"]
        location = f"{self.sites['canvas']}/api/v1/files/{id}/create_success"
        return self.upload_ends, b"", {"Location": location}


def _handler(canvas, site):
    class Handler(BaseHTTPRequestHandler):
        def answer(self):
            url, length = urlsplit(self.path), int(self.headers.get("Content-Length", 0))
            query, body = parse_qs(url.query), self.rfile.read(length)
            request = Request(site, self.command, url.path, dict(self.headers), query, body)
            canvas.requests.append(request)
            if (answer := canvas.interfere(request, canvas.serve)) is None:
                return
            status, body, headers = answer
            body = body if isinstance(body, bytes) else json.dumps(body).encode()
            with contextlib.suppress(ConnectionError):
                self.send_response(status)
                for name, value in ({"Content-Length": len(body)} | headers).items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(body)

        do_GET = do_PUT = do_POST = answer

        def log_message(self, *arguments):
            pass

    return Handler


@contextlib.contextmanager
def running():
    canvas = Canvas()
    with contextlib.ExitStack() as stack:
        for site in ("canvas", "store"):
            server = ThreadingHTTPServer(("127.0.0.1", 0), _handler(canvas, site))
            stack.enter_context(server)
            threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
            stack.callback(server.shutdown)
            canvas.sites[site] = f"http://127.0.0.1:{server.server_port}"
        yield canvas
