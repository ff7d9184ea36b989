"""JupyterLab, set up for a student."""

import os
import sysconfig
from pathlib import Path
from urllib.parse import quote

from jupyterlab.labapp import LabApp

from course.jupyter.kernels import ThisInterpreter

#: These turn off the news pop-up, which asks the network, and the menus that are meant for staff.
SETTINGS = Path(__file__).parent / "lab_settings"
UNUSED_EXTENSIONS = [
    "voila.server_extension",
    *(
        f"nbgrader.server_extensions.{name}"
        for name in ("formgrader", "assignment_list", "course_list", "validate_assignment")
    ),
]


def open_lab(folder: Path, notebook: str | None, *, port: int, browser: bool) -> None:
    """Serve a working copy until interrupted. With no notebook to open, Lab restores the tabs of last time."""
    # So that `course check` is found from Lab's terminal, though the environment was never activated.
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    kernels = f"{ThisInterpreter.__module__}.{ThisInterpreter.__name__}"
    LabApp.launch_instance(
        [
            f"--ServerApp.root_dir={folder}",
            f"--ServerApp.port={port}",
            f"--ServerApp.open_browser={browser}",
            f"--ServerApp.kernel_spec_manager_class={kernels}",
            "--ServerApp.allow_root=True",
            f"--LabApp.open_browser={browser}",
            f"--LabApp.default_url=/lab{f'/tree/{quote(notebook)}' if notebook else ''}",
            f"--LabApp.app_settings_dir={SETTINGS}",
            "--LabApp.extension_manager=readonly",
            "--LabApp.log_level=ERROR",
            "--KernelManager.transport_encryption=auto",
            *(f"--ServerApp.jpserver_extensions={name}=False" for name in UNUSED_EXTENSIONS),
            "--log-level=ERROR",
        ]
    )
