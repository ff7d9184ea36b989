"""IPython without a kernel: it runs cells as a notebook would, and keeps a bounded record of their output."""

import base64
import io
import re
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from autograder.limits import MAX_PICTURE_BYTES, MAX_PICTURES

EMBEDDED_PICTURE = re.compile(r"data:image/(?:png|jpeg);base64,([A-Za-z0-9+/=]+)")
IGNORED_MAGICS = ("pip", "conda", "mamba", "micromamba", "uv", "matplotlib", "autoreload", "debug", "pdb")
MOST_FORWARDED = 1_000_000  # characters printed during one call that a test can capture


class Transcript(io.TextIOBase):
    """Takes the place of stdout and stderr."""

    encoding = "utf-8"

    def __init__(self, room: int) -> None:
        self.room = room
        self.cut = False
        self._parts: list[str] = []
        self._size = 0

    def writable(self) -> bool:
        return True

    def write(self, text: str) -> int:
        left = self.room - self._size
        if left > 0:
            self._parts.append(str.__getitem__(text, slice(left)))
            self._size += len(self._parts[-1])
        self.cut = self.cut or len(text) > left
        return len(text)

    def close(self) -> None:
        """Stay open: later cells print too."""

    def take(self) -> str:
        text = "".join(self._parts) + ("\n[output cut short]\n" if self.cut else "")
        self._parts, self._size, self.cut = [], 0, False
        return text


class _Publisher(DisplayPublisher):
    def publish(self, data: dict[str, Any], *args: Any, **kwargs: Any) -> None:
        Shell.instance().show(data)

    def clear_output(self, wait: bool = False) -> None:
        """Keep everything."""


class _LastValue(DisplayHook):
    def write_output_prompt(self) -> None:
        """There is no prompt."""

    def write_format_data(self, format_dict: dict[str, Any], md_dict: Any = None) -> None:
        Shell.instance().show(format_dict)


class Shell(InteractiveShell):
    printed: Transcript
    pictures: list[bytes]
    pictures_left = MAX_PICTURES
    _before_statement: Callable[[], bool] | None = None
    _keep_going = False

    @classmethod
    def create(cls) -> "Shell":
        config = Config()
        config.HistoryManager.enabled = False
        config.DisplayFormatter.active_types = ["text/plain", "text/html", "image/png", "image/jpeg"]
        shell = cls.instance(config=config, display_pub_class=_Publisher, displayhook_class=_LastValue)
        for magic in IGNORED_MAGICS:
            shell.register_magic_function(lambda line: None, "line", magic)
        shell.printed, shell.pictures = Transcript(MOST_FORWARDED), []
        return shell

    def init_virtualenv(self) -> None:
        """The interpreter's own environment is the right one."""

    def ask_exit(self) -> None:
        """`exit()` ends nothing, so the cells below still run."""

    def system(self, cmd: str) -> None:
        print("[shell commands are not run during grading]")

    def getoutput(self, *args: Any, **kwargs: Any) -> list[str]:
        return []

    def showtraceback(self, *args: Any, **kwargs: Any) -> None:
        """`execute` returns the error instead."""

    showsyntaxerror = showindentationerror = showtraceback

    async def run_code(self, code: Any, result: Any = None, *, async_: bool = False) -> bool:
        before, self._before_statement = self._before_statement, None  # a magic's inner cell is not counted
        try:
            if before and not before():
                return not self._keep_going
            failed = await super().run_code(code, result, async_=async_)
            # Editors add imports that only the student's machine has, and often nothing uses them.
            goes_on = (before and self._keep_going) or isinstance(result.error_in_exec, ImportError)
            return failed and not goes_on
        finally:
            self._before_statement = before

    def execute(
        self, source: str, name: str, before_statement: Callable[[], bool], *, keep_going: bool
    ) -> BaseException | None:
        """Run a cell under a file name, and return its error. `before_statement` can veto each statement."""
        self._before_statement, self._keep_going = before_statement, keep_going
        self.compile.get_code_name = lambda *_: name  # type: ignore[method-assign]
        result = self.run_cell(source)
        self._before_statement = None
        return result.error_before_exec or result.error_in_exec

    def capture(self) -> None:
        sys.stdout = self.printed
        sys.stderr = Transcript(0)

    def show(self, data: dict[str, Any]) -> None:
        embedded = EMBEDDED_PICTURE.search(str(data.get("text/html", "")))
        picture = data.get("image/png") or data.get("image/jpeg") or (embedded and embedded[1])
        if picture:
            self._keep(picture if isinstance(picture, bytes) else base64.b64decode(picture))
        else:
            print(data.get("text/plain", ""))

    def show_figures(self, *args: Any, **kwargs: Any) -> None:
        """Draw and close the open figures, as a notebook does after each cell."""
        pyplot = sys.modules["matplotlib.pyplot"]
        for number in pyplot.get_fignums()[: self.pictures_left]:
            with suppress(Exception):  # a figure that cannot be drawn is no fault in an answer
                image = io.BytesIO()
                pyplot.figure(number).savefig(image, format="png", dpi=80, pil_kwargs={"compress_level": 1})
                self._keep(image.getvalue())
        pyplot.close("all")

    def _keep(self, picture: bytes) -> None:
        if self.pictures_left and len(picture) <= MAX_PICTURE_BYTES:
            self.pictures.append(picture)
            self.pictures_left -= 1


def last_line_run(error: BaseException) -> str:
    """The line of a notebook's code at which an error arose."""
    if isinstance(error, SyntaxError):
        return (error.text or "").strip()
    lines = [frame.line for frame in traceback.extract_tb(error.__traceback__) if " cell " in frame.filename]
    return (lines[-1] or "") if lines else ""
