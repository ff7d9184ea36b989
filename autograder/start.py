"""The entry point of the `autograder` command."""

from autograder.ctrl_c import hold_ctrl_c


def main() -> None:
    hold_ctrl_c()  # before any slow import
    from autograder.cli import app

    app()
