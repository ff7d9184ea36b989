"""The server's addresses. Each is behind the token, and none lets a student's text or file act."""

import asyncio
import secrets
import time
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import quote

from nbgrader.api import Gradebook
from pydantic import ValidationError
from sqlalchemy.exc import OperationalError
from tornado import web

from autograder.classroom import pages
from autograder.classroom.marking.api import Api, Request
from autograder.classroom.marking.desk import Busy
from autograder.classroom.marking.reading import handed_in_files
from autograder.classroom.marking.saving import Conflict
from autograder.classroom.pages.pictures import kind_of
from course.core.errors import CourseError

STATIC = {path.name: path for path in (Path(__file__).parent / "static").iterdir()}
STATIC["content.css"] = Path(pages.__file__).with_name("content.css")
TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
# A picture linked from an answer would otherwise tell its author when it is being marked.
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; style-src-attr 'unsafe-inline'; connect-src 'self'; "
    "img-src 'self' data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
PATIENCE = 3  # seconds for which a request waits for another command's lock


@dataclass
class Session:
    """One run of the server."""

    api: Api
    gradebook: Gradebook
    start: dict[str, str]  # what the page needs before its first request
    token: str
    # The address given to a browser shows in the list of processes, so it has a token that works only once.
    single_use_token: str | None
    cookie: str = ""  # a browser shares its cookies among ports, so each server has a name of its own


class Guarded(web.RequestHandler):
    def initialize(self, session: Session) -> None:
        self.session = session

    def set_default_headers(self) -> None:
        self.set_header("Content-Security-Policy", POLICY)
        self.set_header("X-Content-Type-Options", "nosniff")
        self.set_header("Referrer-Policy", "same-origin")
        self.set_header("Cache-Control", "no-store")

    def prepare(self) -> None:
        session, request = self.session, self.request
        matches = lambda given, token: bool(token) and secrets.compare_digest(given.encode(), token.encode())
        given, origin = self.get_query_argument("token", ""), request.headers.get("Origin")
        if origin not in (None, f"http://{request.host}"):
            self.refuse(403, "Only the marking page may ask this.")
        elif request.path == "/" and (
            matches(given, session.token) or matches(given, session.single_use_token)
        ):
            if given == session.single_use_token:
                session.single_use_token = None
            self.set_cookie(session.cookie, session.token, httponly=True, samesite="Lax")
            self.redirect("/")
        elif not matches(self.get_cookie(session.cookie) or "", session.token):
            self.refuse(403, "Open the address that `autograder mark` printed, with its token.")

    def refuse(self, status: int, message: str) -> None:
        self.set_status(status)
        self.set_header("Content-Type", "text/plain; charset=utf-8")
        self.finish(message.encode(errors="replace"))

    def on_finish(self) -> None:
        self.session.gradebook.db.rollback()  # whatever a failed request left half done


class Page(Guarded):
    def get(self, name: str) -> None:
        if name == "start":
            self.write(self.session.start)
        elif path := STATIC.get(name or "index.html"):
            self.set_header("Content-Type", f"{TYPES[path.suffix]}; charset=utf-8")
            self.write(path.read_bytes())
        else:
            self.refuse(404, "There is no such page.")


class Requests(Guarded):
    async def post(self, kind: str) -> None:
        try:
            self.write(await self._reply(kind, Request.model_validate_json(self.request.body)))
        except ValidationError as error:
            problem = error.errors()[0]
            self.refuse(
                400, f"The request's {'.'.join(map(str, problem['loc']))} is wrong: {problem['msg']}."
            )
        except CourseError as error:
            self.refuse(409 if isinstance(error, Conflict) else 400, str(error))
        except (OSError, OperationalError) as error:
            self.refuse(500, f"The class folder cannot be used: {getattr(error, 'orig', error)}.")

    async def _reply(self, kind: str, request: Request) -> dict[str, Any]:
        deadline = time.monotonic() + PATIENCE
        while True:
            try:
                return getattr(self.session.api, kind)(request)
            except Busy:
                if time.monotonic() > deadline:
                    raise
                await asyncio.sleep(0.02)


class HandedInFile(Guarded):
    """A picture is shown. Anything else is only ever downloaded, since a page or an SVG could hold a script."""

    def get(self) -> None:
        try:
            desk = self.session.api.desk(self.get_argument("assignment"))
            answer = desk.answer(desk.question(self.get_argument("question")), self.get_argument("answer"))
        except CourseError as error:
            return self.refuse(404, str(error))
        name = self.get_argument("name", strip=False)
        if not (path := handed_in_files(desk, answer.student).get(name)):
            return self.refuse(404, "The student handed in no such file.")
        content = path.read_bytes()
        if kind := kind_of(content):
            self.set_header("Content-Type", f"image/{kind}")
        else:
            self.set_header("Content-Type", "application/octet-stream")
            self.set_header(
                "Content-Disposition", f"attachment; filename*=UTF-8''{quote(PurePosixPath(name).name)}"
            )
        self.write(content)


def application(session: Session) -> web.Application:
    routes = {f"/api/({'|'.join(Api.REQUESTS)})": Requests, "/file": HandedInFile, "/(.*)": Page}
    handlers: list[Any] = [(path, handler, {"session": session}) for path, handler in routes.items()]
    return web.Application(handlers, log_function=lambda handler: None)  # an address may hold the token
