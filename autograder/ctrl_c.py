"""Holds Ctrl-C back while the `autograder` command loads.

A `grade NAME DOWNLOAD.zip` that was stopped in that first second would leave no trace. The TA would go on with
`grade NAME`, and the students in the download would get zeros.
"""

import signal


def hold_ctrl_c() -> None:
    if hasattr(signal, "pthread_sigmask"):  # Windows has none
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])


def allow_ctrl_c() -> None:
    """Raises KeyboardInterrupt if Ctrl-C has been pressed since the start."""
    if hasattr(signal, "pthread_sigmask"):
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])
