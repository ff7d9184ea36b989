import subprocess
import sys
from pathlib import Path

WITHOUT_JUPYTER = """
import sys, pytest
absent = "IPython ipywidgets jupyter_core nbformat nbgrader autograd clarabel cvxpy PEPit pydantic cupy"
sys.modules |= dict.fromkeys(absent.split())
sys.exit(pytest.main(["-m", "gpu", "-x", "-q"]))
"""


def test_the_gpu_tests_need_no_jupyter_and_fail_without_a_gpu():
    root = Path(__file__).parents[1]
    run = subprocess.run([sys.executable, "-c", WITHOUT_JUPYTER], cwd=root, capture_output=True, text=True)
    assert run.returncode == 1 and "COURSE_DEVICE is gpu, but CuPy is not installed" in run.stdout, run.stdout
