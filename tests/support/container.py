"""A container without Landlock: gVisor's `runsc`, with Docker's default capabilities and no network.

Its disk is a temporary folder that holds a copy of the repository's code. The system and Python's libraries
are mounted read-only, so nothing else on this machine can change.
"""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
from functools import cache
from pathlib import Path
from uuid import uuid4

import pytest

REPOSITORY = Path(__file__).parents[2]
CAPABILITIES = """CHOWN DAC_OVERRIDE FOWNER FSETID KILL SETGID SETUID SETPCAP NET_BIND_SERVICE NET_RAW SYS_CHROOT
    MKNOD AUDIT_WRITE SETFCAP"""
VERSION = f"python3.{sys.version_info.minor}"
PYTHON = "/opt/course/.venv/bin/python"


@cache
def why_no_container():
    if sys.platform != "linux" or os.geteuid() != 0:
        return "only root on Linux can start a container"
    if not shutil.which("runsc"):
        return "gVisor's runsc is not installed"
    trial = subprocess.run(["runsc", "--network=none", "do", "true"], capture_output=True, text=True)
    return trial.returncode and f"runsc does not run here: {trial.stderr}"


class Container:
    def __init__(self, folder):
        if reason := why_no_container():
            (pytest.fail if os.environ.get("CI") and "installed" in reason else pytest.skip)(reason)
        self.folder, self.disk = folder, folder / "disk"
        self.mounts = {"/usr": "/usr", "/etc": "/etc", "/opt/python": sys.base_prefix}
        self.writable_mounts = {}
        for name, mode in {"": 0o755, "root": 0o700, "tmp": 0o1777, "var": 0o755, "var/tmp": 0o1777}.items():
            self.path(name).mkdir()
            self.path(name).chmod(mode)
        for link in filter(Path.is_symlink, map(Path, ("/bin", "/sbin", "/lib", "/lib64"))):
            self.path(link).symlink_to(link.readlink())

    def path(self, inside):
        """Where a path of the container is on this machine."""
        return self.disk / str(inside).lstrip("/")

    def add_environment(self, inside):
        """A virtual environment with this one's libraries. Modules can be added to its site-packages."""
        venv, libraries = self.path(inside), f"{inside}/lib/libraries/site-packages"
        packages = venv / "lib" / VERSION / "site-packages"
        packages.mkdir(parents=True)
        (venv / "bin").mkdir()
        (venv / "bin/python").symlink_to(f"/opt/python/bin/{VERSION}")
        (venv / "pyvenv.cfg").write_text("home = /opt/python/bin\n")
        (packages / "libraries.pth").write_text(libraries)
        self.mounts[libraries] = sysconfig.get_path("purelib")
        return packages

    def add_repository(self):
        """A clone at /opt/course that anyone can read, installed as `uv sync` would install it."""
        for name in ("course", "autograder", "tests/support", "assignments"):
            shutil.copytree(REPOSITORY / name, self.path("/opt/course") / name)
        shutil.copy(REPOSITORY / "pyproject.toml", self.path("/opt/course"))
        (self.add_environment("/opt/course/.venv") / "course.pth").write_text(
            "/opt/course\n/opt/course/tests"
        )
        return self

    def run(self, *command, cwd="/", without=(), network="none", environment=()):
        """`without` names capabilities to drop."""
        kept = [f"CAP_{name}" for name in CAPABILITIES.split() if name not in without]
        variables = {"PATH": "/usr/local/bin:/usr/bin:/usr/sbin", "HOME": "/root"}
        variables |= {"LD_LIBRARY_PATH": "/opt/python/lib", **dict(environment)}  # Python was built elsewhere
        binds = [(self.mounts, "ro"), (self.writable_mounts, "rw")]
        mounts = [
            {"destination": inside, "source": str(source), "type": "bind", "options": ["rbind", access]}
            for places, access in binds
            for inside, source in places.items()
        ]
        # Otherwise gVisor lays a memory disk over an empty /tmp, and nothing in it could be seen afterwards.
        self.path("/tmp/.keep").touch()
        specification = {
            "ociVersion": "1.0.0",
            "root": {"path": str(self.disk)},
            "process": {
                "args": [str(word) for word in command],
                "cwd": cwd,
                "user": {"uid": 0, "gid": 0},
                "env": [f"{name}={value}" for name, value in variables.items()],
                "capabilities": dict.fromkeys(("bounding", "effective", "permitted"), kept),
            },
            "mounts": [{"destination": "/proc", "type": "proc", "source": "proc"}, *mounts],
        }
        (self.folder / "config.json").write_text(json.dumps(specification))
        options = [f"--root={self.folder / 'state'}", f"--network={network}", "--ignore-cgroups"]
        options.append("--file-access-mounts=exclusive")  # lets gVisor cache the libraries
        return subprocess.run(
            ["runsc", *options, "run", f"--bundle={self.folder}", uuid4().hex],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
