"""The fork server, run as a module with its control socket's descriptor. It never sees a test or a submission."""

import ctypes
import os
import pickle
import shutil
import signal
import socket
import sys
import traceback
from multiprocessing.connection import Connection
from pathlib import Path

from autograder.engine.processes.warm import Warm

MOST_BYTES = 2**17
PR_SET_PDEATHSIG = 1


def serve(control: socket.socket) -> None:
    scratch = Path.cwd()
    children: set[int] = set()
    try:
        warm = Warm(pickle.loads(control.recv(MOST_BYTES)))
        while True:
            message, descriptors, _, _ = socket.recv_fds(control, MOST_BYTES, 2)
            if not message:
                return
            verb, *arguments = pickle.loads(message)
            if verb == "start":
                reply = os.fork()
                if reply == 0:
                    control.close()
                    _be_child(warm, arguments, descriptors)
                children.add(reply)
                for descriptor in descriptors:
                    os.close(descriptor)
            else:
                # A child is reaped only on request, so its id cannot pass to a stranger while it is watched.
                children.remove(arguments[0])
                reply = _end(arguments[0])
            control.send(pickle.dumps(reply))
    except (ConnectionError, EOFError):
        pass
    finally:
        # The grader may have been killed, so it falls to this process to leave nothing behind.
        for pid in children:
            _end(pid)
        shutil.rmtree(scratch, ignore_errors=True)


def _be_child(warm: Warm, arguments: list[str], descriptors: list[int]) -> None:
    try:
        ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)  # die with the server
        part, work, notebook = arguments
        warm.play(part, Path(work), notebook, [Connection(descriptor) for descriptor in descriptors])
    except Exception:
        traceback.print_exc()
    finally:
        os._exit(1)


def _end(pid: int) -> int:
    os.kill(pid, signal.SIGKILL)
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])


if __name__ == "__main__":
    serve(socket.socket(fileno=int(sys.argv[1])))
    os._exit(0)
