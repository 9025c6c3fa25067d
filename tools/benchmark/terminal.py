"""Runs a program on a pseudo-terminal, and times its answers to keys."""

import os
import pty
import re
import select
import statistics
import subprocess
import termios
import time

from timing import peak_mb


class Terminal:
    def __init__(self, *command: str) -> None:
        self._screen, theirs = pty.openpty()
        termios.tcsetwinsize(theirs, (40, 160))
        self._started = time.perf_counter()
        self._process = subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs)
        os.close(theirs)

    def __enter__(self) -> "Terminal":
        return self

    def __exit__(self, *_: object) -> None:
        self._process.kill()
        self.peak_mb = peak_mb(os.wait4(self._process.pid, 0)[2])
        os.close(self._screen)

    def wait_for(self, pattern: str) -> float:
        """Seconds from the start until the program has drawn this text."""
        seen = b""
        while not re.search(pattern.encode(), seen):
            seen = seen[-100:] + os.read(self._screen, 1 << 16)
        return time.perf_counter() - self._started

    def settle(self, quiet_seconds: float) -> None:
        while select.select([self._screen], [], [], quiet_seconds)[0]:
            os.read(self._screen, 1 << 16)

    def press(self, keys: str) -> float:
        """Seconds until the screen starts to change, or 0 if the key changes nothing."""
        start = time.perf_counter()
        os.write(self._screen, keys.encode())
        answered = select.select([self._screen], [], [], 5)[0]
        waited = time.perf_counter() - start
        self.settle(0.06)
        return waited if answered else 0

    def until_still(self, keys: str) -> float:
        """Milliseconds until the screen's last change."""
        last = start = time.perf_counter()
        os.write(self._screen, keys.encode())
        while select.select([self._screen], [], [], 0.5)[0]:
            os.read(self._screen, 1 << 16)
            last = time.perf_counter()
        return (last - start) * 1000

    def latency(self, keys: str, times: int) -> float:
        """The median, in milliseconds."""
        return statistics.median(filter(None, (self.press(keys) for _ in range(times)))) * 1000
