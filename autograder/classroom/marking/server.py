"""Serves formgrader alone: on loopback, behind a token, and with no kernel to run a student's code in."""

import os
import secrets
from collections.abc import Callable
from importlib.metadata import distribution
from pathlib import Path
from urllib.parse import quote

from jupyter_server.serverapp import ServerApp
from nbconvert import HTMLExporter
from nbgrader.server_extensions import formgrader
from tornado import web

from autograder.classroom.marking.handlers import LoggedGrade, NextUnmarked, Submission
from autograder.classroom.store.folder import Classroom, Coursework

HERE = Path(__file__).parent
MATHJAX = "sphinx-mathjax-offline"
# A picture linked from an answer would otherwise tell its author when it is being marked.
POLICY = "default-src 'self' 'unsafe-inline' data:; frame-ancestors 'self'"


class MarkingServer(ServerApp):
    default_services = ("auth", "security")  # type: ignore[assignment]

    def init_signal(self) -> None:
        """Ctrl-C stops it at once: every mark is saved when its box is left."""


def serve(
    coursework: Coursework, *, port: int, browser: bool, reason: str, announce: Callable[[str], None]
) -> None:
    """Serve until interrupted. `reason` goes into the log with each mark."""
    classroom = coursework.classroom
    os.chdir(classroom.root)  # where formgrader looks for its settings
    token, app = secrets.token_hex(24), MarkingServer.instance()
    # As arguments, these outrank whatever the user's own Jupyter settings say.
    options = {
        "ip": "127.0.0.1",
        "port": port,
        "base_url": "/",
        "default_url": f"/formgrader/unmarked/{quote(coursework.name)}",
        "root_dir": classroom.root,
        "open_browser": browser,
        "allow_root": True,
        "log_level": "ERROR",
    }
    arguments = [f"--ServerApp.{key}={value}" for key, value in options.items()]
    app.initialize([*arguments, f"--IdentityProvider.token={token}"], find_extensions=False)
    # formgrader's handlers would set the login cookie for their own path only.
    app.identity_provider.cookie_options = {"path": "/"}
    _add_formgrader(app, classroom, reason)
    app.io_loop.add_callback(announce, f"http://127.0.0.1:{app.port}{app.default_url}?token={token}")
    try:
        app.start()
    finally:
        app.remove_server_info_file()
        app.remove_browser_open_files()


def _add_formgrader(app: ServerApp, classroom: Classroom, reason: str) -> None:
    mathjax = distribution(MATHJAX).locate_file(f"{MATHJAX}/static/mathjax")
    ours = [
        (r"/formgrader/unmarked/([^/]+)", NextUnmarked),
        (r"/formgrader/submissions/([^/]+)/?", Submission),
        (r"/formgrader/api/grade/([^/]+)", LoggedGrade),
        (
            r"/formgrader/static/css/nbgrader.css",
            web.RedirectHandler,
            {"url": "/marking/lists.css", "permanent": False},
        ),
        (
            r"/marking/formgrader/(.*)",
            web.StaticFileHandler,
            {"path": f"{formgrader.handlers.static_path}/css"},
        ),
        (r"/marking/mathjax/(.*)", web.StaticFileHandler, {"path": str(mathjax)}),
        (r"/marking/(.*)", web.StaticFileHandler, {"path": str(HERE / "static")}),
    ]
    app.web_app.add_handlers(".*$", ours)  # first, so that they win over formgrader's own
    # Each page looks for nbgrader's exchange, which a class on an LMS does not have.
    app.log.addFilter(lambda record: not record.getMessage().startswith("Unwritable directory"))
    formgrader.load_jupyter_server_extension(app)
    templates = [str(HERE / "templates"), formgrader.handlers.template_path]
    exporter = HTMLExporter(
        template_name="marking", extra_template_basedirs=templates, extra_template_paths=templates
    )
    app.web_app.settings.update(
        classroom=classroom,
        marking_reason=reason,
        marking_exporter=exporter,
        headers={"Content-Security-Policy": POLICY},
    )
