"""Times each lecture on the CPU and on the GPU, without Jupyter, from the start of Python to the last cell.

python tests/benchmarks/lectures.py [NUMBER...] [--device gpu|auto]

`gpu` forces the lecture onto the card. `auto` is what a student with a working GPU gets by default.
"""

import argparse
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from support.plain_lecture import LECTURES, run_lecture


def seconds(lecture, device):
    start = time.perf_counter()
    for cell in run_lecture(lecture, device):
        if cell["error"]:
            sys.exit(f"{lecture.name}, {cell['cell']}, with COURSE_DEVICE={device}:\n{cell['error']}")
    return time.perf_counter() - start


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("numbers", nargs="*", metavar="NUMBER", help="such as 02 or s3; all by default")
    parser.add_argument("--device", choices=["gpu", "auto"], default="gpu")
    options = parser.parse_args()
    print(f"| Lecture | cpu (s) | {options.device} (s) | Ratio |\n|---|---|---|---|")
    for lecture in LECTURES:
        if not options.numbers or lecture.stem[:2] in options.numbers:
            on_cpu, on_device = seconds(lecture, "cpu"), seconds(lecture, options.device)
            print(
                f"| {lecture.stem} | {on_cpu:.1f} | {on_device:.1f} | {on_device / on_cpu:.2f} |", flush=True
            )
