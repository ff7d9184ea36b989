"""A container without Landlock, with Docker's default capabilities and no network.

It is run by gVisor's `runsc`, or else, several times as fast, by this kernel with Landlock's system calls refused.

Its disk is a temporary folder that holds a copy of the repository's code. The system and Python's libraries
are mounted read-only, so nothing else on this machine can change.
"""

import json
import os
import shlex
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


LOOPBACK_UP = (
    "import fcntl, socket, struct; fcntl.ioctl(socket.socket(), 0x8914, struct.pack('16sH22x', b'lo', 1))"
)
WITHOUT_LANDLOCK = """
import errno, os, seccompy, sys
calls = seccompy.Filter(seccompy.Action.ALLOW)
calls.errno("landlock_create_ruleset", errno.ENOSYS)
calls.load()
os.execvp(sys.argv[1], sys.argv[1:])
"""


@cache
def why_no_container(gvisor):
    if sys.platform != "linux" or os.geteuid() != 0:
        return "only root on Linux can start a container"
    if gvisor and not shutil.which("runsc"):
        if os.environ.get("CI"):
            pytest.fail("gVisor's runsc is not installed")
        return "gVisor's runsc is not installed"
    starter = ["runsc", "--network=none", "do"] if gvisor else ["unshare", "--mount", "--net"]
    trial = subprocess.run([*starter, "true"], capture_output=True, text=True)
    return trial.returncode and f"{starter[0]} does not run here: {trial.stderr}"


class Container:
    def __init__(self, folder, *, gvisor=False):
        if reason := why_no_container(gvisor):
            pytest.skip(reason)
        self.gvisor = gvisor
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

    def run(self, *command, **options):
        words = self.command_line(*command, **options)
        return subprocess.run(words, stdin=subprocess.DEVNULL, capture_output=True, text=True)

    def command_line(self, *command, without=(), network=False, environment=()):
        """`without` names capabilities to drop."""
        kept = [name for name in CAPABILITIES.split() if name not in without]
        variables = {
            "PATH": "/usr/local/bin:/usr/bin:/usr/sbin",
            "HOME": "/root",
            "OPENBLAS_NUM_THREADS": "1",
        }
        variables |= {"LD_LIBRARY_PATH": "/opt/python/lib", **dict(environment)}  # Python was built elsewhere
        mounts = [(source, inside, "ro") for inside, source in self.mounts.items()]
        mounts += [(source, inside, "rw") for inside, source in self.writable_mounts.items()]
        command = ["/usr/bin/env", "-i", *(f"{name}={value}" for name, value in variables.items()), *command]
        start = self._under_gvisor if self.gvisor else self._in_namespaces
        return start(list(map(str, command)), mounts, kept, network)

    def _in_namespaces(self, command, mounts, capabilities, network):
        devices = [(f"/dev/{name}", f"/dev/{name}", "rw") for name in ("null", "zero", "urandom")]
        self.path("/proc").mkdir(exist_ok=True)
        steps = [["mount", "-t", "proc", "proc", self.path("/proc")]]
        for source, inside, access in mounts + devices:
            target = self.path(inside)
            target.parent.mkdir(parents=True, exist_ok=True)
            if not target.exists():
                target.mkdir() if Path(source).is_dir() else target.touch()
            steps.append(["mount", "--bind", "-o", access, source, target])
        bounds = "".join(f",+{name.lower()}" for name in capabilities)
        confined = [
            "setpriv",
            f"--bounding-set=-all{bounds}",
            "--inh-caps=-all",
            "chroot",
            self.disk,
            *command,
        ]
        steps += [] if network else [[sys.executable, "-c", LOOPBACK_UP]]
        steps.append(["exec", sys.executable, "-c", WITHOUT_LANDLOCK, *confined])
        script = " && ".join(shlex.join(map(str, step)) for step in steps)
        return ["unshare", "--mount", "--pid", "--kill-child", *["--net"] * (not network), "sh", "-c", script]

    def _under_gvisor(self, command, mounts, capabilities, network):
        # Otherwise gVisor lays a memory disk over an empty /tmp, and nothing in it could be seen afterwards.
        self.path("/tmp/.keep").touch()
        kept = [f"CAP_{name}" for name in capabilities]
        binds = [
            {"destination": inside, "source": str(source), "type": "bind", "options": ["rbind", access]}
            for source, inside, access in mounts
        ]
        specification = {
            "ociVersion": "1.0.0",
            "root": {"path": str(self.disk)},
            "process": {
                "args": command,
                "cwd": "/",
                "user": {"uid": 0, "gid": 0},
                "capabilities": dict.fromkeys(("bounding", "effective", "permitted"), kept),
            },
            "mounts": [{"destination": "/proc", "type": "proc", "source": "proc"}, *binds],
        }
        (self.folder / "config.json").write_text(json.dumps(specification))
        options = [f"--root={self.folder / 'state'}", f"--network={'host' if network else 'none'}"]
        options += ["--ignore-cgroups", "--file-access-mounts=exclusive"]  # the last lets it cache libraries
        return ["runsc", *options, "run", f"--bundle={self.folder}", uuid4().hex]
