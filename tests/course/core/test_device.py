import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pandas
import pytest
import scipy.sparse

import course
from course.core.arrays import on_gpu
from course.core.errors import CourseError

choose = course.core.device.device.__wrapped__


def no_driver(*_):
    raise RuntimeError("cudaErrorInsufficientDriver\nsecond line")


@pytest.mark.parametrize(
    ("cupy", "reason"),
    [(None, "not installed"), (SimpleNamespace(ones=no_driver), r"\(cudaErrorInsufficientDriver\)")],
)
def test_auto_falls_back_and_gpu_does_not(monkeypatch, cupy, reason):
    monkeypatch.setitem(sys.modules, "cupy", cupy)
    monkeypatch.delenv("COURSE_DEVICE", raising=False)
    assert not choose().is_gpu
    monkeypatch.setenv("COURSE_DEVICE", "gpu")
    with pytest.raises(CourseError, match=reason):
        choose()


@pytest.mark.parametrize(("setting", "is_gpu"), [("auto", True), ("GPU", True), ("cpu", False)])
def test_a_working_gpu_is_used_unless_cpu_is_asked_for(monkeypatch, setting, is_gpu):
    runtime = SimpleNamespace(getDeviceProperties=lambda _: {"name": b"Simulated card"})
    cuda = SimpleNamespace(runtime=runtime, Device=lambda: SimpleNamespace(id=0))
    monkeypatch.setitem(sys.modules, "cupy", SimpleNamespace(ones=np.ones, cuda=cuda, __version__="0"))
    monkeypatch.setenv("COURSE_DEVICE", setting)
    assert choose().is_gpu == is_gpu == ("Simulated card" in choose().name)


def test_an_unknown_setting_is_refused(monkeypatch):
    monkeypatch.setenv("COURSE_DEVICE", "cuda")
    with pytest.raises(CourseError, match="auto, cpu or gpu"):
        choose()


def test_a_data_set_goes_there_and_back(device):
    penguins = course.data.penguins()
    moved = course.to_device(penguins)
    assert on_gpu(moved.X) and on_gpu(moved.y) and moved.species == penguins.species
    np.testing.assert_array_equal(course.to_host(moved).X, penguins.X)


@pytest.mark.parametrize(("setting", "moves"), [("auto", False), ("gpu", True)])
def test_preferring_the_cpu_holds_unless_the_gpu_is_demanded(device, monkeypatch, setting, moves):
    monkeypatch.setenv("COURSE_DEVICE", setting)
    course.prefer_cpu()
    try:
        assert on_gpu(course.to_device(np.ones(2))) == moves
    finally:
        course.prefer_cpu(False)
    assert on_gpu(course.to_device(np.ones(2)))


def test_host_objects_with_a_get_method_are_not_taken_for_device_arrays(device):
    for host in (pandas.Series([1.0, 2.0]), scipy.sparse.dok_array(np.eye(2))):
        assert not on_gpu(host) and course.to_host(host) is host
        assert on_gpu(course.to_device(host))


def test_a_sparse_matrix_of_integers_arrives_as_floats(device):
    counts = np.array([[1, 0], [2, 3]])
    moved = course.to_device(scipy.sparse.coo_array(counts))
    assert moved.dtype == np.float64
    np.testing.assert_array_equal(course.to_host(moved @ course.to_device(np.ones(2))), [1, 5])


def test_a_sparse_matrix_keeps_its_dtype(device):
    moved = course.to_device(scipy.sparse.eye_array(3, dtype=np.float32))
    assert on_gpu(moved) and moved.dtype == np.float32
    np.testing.assert_array_equal(course.to_host(moved).toarray(), np.eye(3))


def test_importing_the_solvers_loads_nothing_heavy():
    code = "import sys, course; print(*{name.partition('.')[0] for name in sys.modules})"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    heavy = {"matplotlib", "ipywidgets", "IPython", "cupy", "nbformat", "typer", "autograder"}
    assert "numpy" in loaded and not heavy & set(loaded.split())
