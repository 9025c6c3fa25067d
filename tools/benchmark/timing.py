"""Times whole processes, and words the ratio of two."""

import os
import subprocess
import sys
import time
from pathlib import Path
from resource import struct_rusage
from typing import NamedTuple

HERE = Path(__file__).parent
BIN = Path(sys.executable).parent
PRODUCT = str(BIN / "medwer-tui")

Command = tuple[str, ...]
Line = tuple[str, str, str, str]


class Run(NamedTuple):
    seconds: float
    peak_mb: float
    output: str

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.peak_mb:,.0f} MB"


def run(*command: str) -> Run:
    """The wall time of a whole process, and the peak of the largest process."""
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    output = process.stdout.read().decode()
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: {' '.join(command)}")
    return Run(time.perf_counter() - start, peak_mb(usage), output)


def in_turn(*commands: Command, rounds: int = 3) -> list[Run]:
    """Each one's median. They take turns, so that a machine's slow minute falls on all alike."""
    runs = [[run(*command) for command in commands] for _ in range(rounds)]
    return [sorted(own)[rounds // 2] for own in zip(*runs, strict=True)]


def peak_mb(usage: struct_rusage) -> float:
    return usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def faster(work: str, ours: float, peer_name: str, peer: float) -> Line:
    return work, f"{ours:.2f} s", f"{peer_name}: {peer:.1f} s", f"{peer / ours:.1f}x as fast"


def against(work: str, peer_name: str, ours: float, peer: float, unit: str) -> Line:
    digits = 2 if unit == "s" else 1
    ratio = f"{ours / peer:.{1 if ours > peer else 2}f}x the time"
    return work, f"{ours:.{digits}f} {unit}", f"{peer_name}: {peer:.{digits}f} {unit}", ratio


def beside(work: str, ours: Run, peer_name: str, peer: Run) -> Line:
    ratios = ours.seconds / peer.seconds, ours.peak_mb / peer.peak_mb
    return (
        work,
        str(ours),
        f"{peer_name}: {peer}",
        "{:.1f}x the time, {:.1f}x the memory".format(*ratios),
    )
