"""Times a step of each workload on NumPy, CuPy and PyTorch, and the logistic gradient against memory bandwidth."""

import time
from math import ceil
from statistics import median

import numpy as np
from support.gpu_workloads import WORKLOADS

import course

ROUND_SECONDS = 0.03


def seconds_a_call(call, wait, rounds):
    def timed(calls):
        wait()
        start = time.perf_counter()
        for _ in range(calls):
            call()
        wait()
        return (time.perf_counter() - start) / calls

    calls = ceil(ROUND_SECONDS / timed(1))
    return median(timed(calls) for _ in range(rounds))


def race(workload, size, torch, torch_device, wait, rounds):
    """Seconds a step on the host, on the device and in PyTorch, once all three are seen to agree."""
    arrays = workload.data(size)
    host, ours = workload.ours(*arrays), workload.ours(*course.to_device(arrays))
    peer = workload.peer(torch, *(torch.from_numpy(array).to(torch_device) for array in arrays))
    for _ in range(5):  # which also compiles the kernels
        expected, *others = next(host), course.to_host(next(ours)), next(peer).cpu().numpy()
        for other in others:
            np.testing.assert_allclose(other, expected, atol=1e-3 * abs(expected).max())
    return [seconds_a_call(method.__next__, wait, rounds) for method in (host, ours, peer)]


def race_on_gpu(rounds, rehearse):
    """A rehearsal runs the two smallest sizes on the host. It checks the benchmark, and measures no GPU."""
    import torch

    torch_device, wait = ("cpu", lambda: None) if rehearse else ("cuda", torch.cuda.synchronize)
    print(
        f"{course.core.device.device().name}, PyTorch {torch.__version__} on {torch_device}; milliseconds a step\n"
    )
    print(
        "| Problem | n | NumPy | Device | PyTorch | NumPy / device | Device / PyTorch |" + "\n|" + "---|" * 7
    )
    notes = []
    for workload in WORKLOADS:
        wins = []
        for size in workload.sizes[: 2 if rehearse else None]:
            host, ours, peer = (1e3 * t for t in race(workload, size, torch, torch_device, wait, rounds))
            print(f"| {workload.name} | {size:,} | {host:.3f} | {ours:.3f} | {peer:.3f} |", end="")
            print(f" {host / ours:.1f} | {ours / peer:.2f} |", flush=True)
            wins = [*wins, size] if ours < host else []
        notes.append(
            f"{workload.name}: the device wins " + (f"from n = {wins[0]:,}" if wins else "at no large size")
        )

    X, y = course.to_device(WORKLOADS[0].data(WORKLOADS[0].sizes[1 if rehearse else -1]))
    f, w, copy = course.Logistic(X, y), np.zeros_like(X[0]), X.copy()
    # Each moves X twice: a copy reads and writes it, and a gradient reads it two times.
    copying = seconds_a_call(lambda: np.copyto(copy, X), wait, rounds)
    gradient = seconds_a_call(lambda: f.grad(w), wait, rounds)
    notes.append(
        f"Logistic gradient: {copying / gradient:.0%} of a copy's {2 * X.nbytes / copying / 1e9:.0f} GB/s"
    )
    print(
        "",
        *notes,
        "Targets on an H100: 30 times NumPy, within 1.1 of PyTorch, 80% of the bandwidth",
        sep="\n",
    )
