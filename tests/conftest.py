import json
import os
import sys
from pathlib import Path
from unittest.mock import NonCallableMock

# Before NumPy loads: on busy cores, two BLAS threads run many times slower than one.
os.environ["OPENBLAS_NUM_THREADS"] = "1"

import pytest
from support import standin

import course.core.device

SOLVER_TESTS = [
    *(f"tests/course/{folder}/*" for folder in ("core", "functions", "sets", "methods", "models")),
    "tests/course/test_lectures_on_gpu.py",
]


def pytest_addoption(parser):
    parser.addoption(
        "--seeds", type=int, default=1, metavar="N", help="grade the homeworks with N class seeds"
    )
    parser.addoption("--truths", type=Path, metavar="DIR", help="also solve the published problems in DIR")


def pytest_configure(config):
    """No GPU test uses these solvers, which a GPU server need not have, but the files of some import them."""
    if config.getoption("markexpr") == "gpu":
        parts = ["", ".functions", ".operators", ".primitive_steps"]
        sys.modules |= dict.fromkeys(
            ["clarabel", "cvxpy", *(f"PEPit{part}" for part in parts)], NonCallableMock()
        )


def pytest_ignore_collect(collection_path, config):
    """`-m gpu` imports only the solvers' tests, since a GPU server need not have Jupyter."""
    if config.getoption("markexpr") != "gpu":
        return None
    if collection_path.is_dir():  # or its conftest would be imported
        beside_course = collection_path.parent == Path(__file__).parent and collection_path.name != "course"
        return beside_course or collection_path.name == "tools" or None
    return not any(collection_path.match(pattern) for pattern in SOLVER_TESTS) or None


def pytest_collection_modifyitems(config, items):
    def wanted(item):
        if item.get_closest_marker("gpu") and "gpu" not in config.getoption("markexpr"):
            return False
        return "truth" not in item.fixturenames or config.getoption("truths")

    items[:] = filter(wanted, items)


@pytest.fixture
def truth(request):
    """Reads a published problem by name. Tests that use it are collected only with --truths."""
    return lambda name: json.loads((request.config.getoption("truths") / f"{name}.json").read_text("utf-8"))


@pytest.fixture(params=["stand-in", pytest.param("cupy", marks=pytest.mark.gpu)])
def device(request, monkeypatch):
    """Makes `course.to_device` use the stand-in, or real CuPy with no falling back."""
    chosen = standin.DEVICE
    if request.param == "cupy":
        monkeypatch.setenv("COURSE_DEVICE", "gpu")
        chosen = course.core.device.device.__wrapped__()
    monkeypatch.setattr(course.core.device, "device", lambda: chosen)
    return chosen
