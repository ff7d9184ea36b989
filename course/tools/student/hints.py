"""An IPython extension that says what to do about the two errors that come of running cells out of turn."""

from typing import Any


def hint(error: BaseException | None) -> str:
    if isinstance(error, NameError) and error.name:
        return (
            f"No cell that has run defines `{error.name}`. If one above does, choose Run > Run All Above "
            "Selected Cell, and then run this cell again. If none does, look for a misspelt or changed name."
        )
    if isinstance(error, NotImplementedError) and not error.args:
        return "This cell uses an answer that is not written yet. Write it, run its cell, and then come back."
    return ""


def load_ipython_extension(shell: Any) -> None:
    def advise(result: Any) -> None:
        if words := hint(result and result.error_in_exec):
            print(words)

    shell.events.register("post_run_cell", advise)
