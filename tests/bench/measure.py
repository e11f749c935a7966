"""Timing whole commands, for the benchmarks."""

import os
import statistics
import subprocess
import time
from collections.abc import Callable, Sequence
from pathlib import Path

HERE = Path(__file__).resolve().parent
BUILD = HERE.parents[1] / "build"
WEIR = BUILD / "weir"
CORES = sorted(os.sched_getaffinity(0))

Rate = Callable[[int], float]
"""Million samples a second, for a run of that many samples."""


def timed(command: Sequence[object], cores: int = 1) -> tuple[float, str]:
    """The seconds that it took, and its output."""
    start = time.perf_counter()
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True,
                          preexec_fn=lambda: os.sched_setaffinity(0, CORES[:cores]))
    if done.returncode:
        raise RuntimeError(f"{command[0]}: {done.stderr.strip()[-300:]}")
    return time.perf_counter() - start, done.stdout


def samples_for(rate: Rate, seconds: float) -> int:
    count = 1 << 16
    rate(count)  # Compiles what needs compiling.
    while (took := count / 1e6 / max(rate(count), 1e-3)) < seconds / 4:
        count *= 4
    return max(int(count * seconds / took) >> 16, 1) << 16


def in_turn(ours: Rate, theirs: Rate, rounds: int = 5, seconds: float = 0.5) -> tuple[float, float, float]:
    """The medians of our rate, their rate and the ratio, over pairs of runs."""
    n, m = samples_for(ours, seconds), samples_for(theirs, seconds)
    pairs = [(ours(n), theirs(m)) for _ in range(rounds)]
    return (statistics.median(a for a, _ in pairs), statistics.median(b for _, b in pairs),
            statistics.median(a / b for a, b in pairs))


def least_time(seconds: Callable[[int], float], enough: float, most: int = 1 << 40, unit: int = 1 << 16) -> float:
    """Nanoseconds a sample: the best of three runs of whole units that take about `enough` seconds each."""
    count = unit
    while (took := seconds(count)) < enough * 0.7 and count < most:
        count = min(count * min(max(round(enough / max(took, 1e-6)), 2), 48), most)
    return min(took, seconds(count), seconds(count)) / count * 1e9
