"""Times `course` against SciPy, scikit-learn and scikit-image, or with --gpu against NumPy and PyTorch.

python tests/benchmarks/solvers.py [FAMILY...] [--rounds N] [--gpu]
"""

import argparse
import os
import runpy
import sys
from pathlib import Path

HERE = Path(__file__).parent
sys.path[:0] = [str(HERE.parent), str(HERE.parent.parent)]


def race_on_cpu(families, rounds):
    os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"  # before NumPy loads
    from support.race import time_race

    print("| Problem | Peer | Ours (s) | Peer (s) | Ratio | Target |\n|---|---|---|---|---|---|")
    for family in families:
        for race in runpy.run_path(str(HERE / "races" / f"{family}.py"))["races"]():
            ours, theirs, ratio = time_race(race, rounds)
            target = f"{race.at_most}{', missed' * (ratio > race.at_most)}" if race.at_most else "none"
            print(
                f"| {race.problem} | {race.peer} | {ours:.3f} | {theirs:.3f} | {ratio:.2f} | {target} |",
                flush=True,
            )


if __name__ == "__main__":
    known = sorted(path.stem for path in (HERE / "races").glob("*.py"))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("families", nargs="*", metavar="FAMILY", help=f"any of {', '.join(known)}")
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--gpu", action="store_true", help="needs CuPy and PyTorch; NumPy gets every core")
    parser.add_argument(
        "--rehearse", action="store_true", help="the GPU benchmark's smallest sizes, on the CPU"
    )
    options = parser.parse_args()
    if unknown := set(options.families) - set(known):
        parser.error(f"no such family: {', '.join(unknown)}")
    if options.gpu or options.rehearse:
        os.environ["COURSE_DEVICE"] = "cpu" if options.rehearse else "gpu"
        from support.gpu_race import race_on_gpu

        import course.core.errors

        try:
            course.core.device.device()
        except course.core.errors.CourseError as error:
            sys.exit(str(error))
        race_on_gpu(options.rounds, options.rehearse)
    else:
        race_on_cpu(options.families or known, options.rounds)
