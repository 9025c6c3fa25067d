"""Spreads batches of work over processes, and gives the results back in order."""

import gc
import os
import signal
import sys
import threading
import traceback
from bisect import bisect_left
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import contextmanager, redirect_stderr
from itertools import accumulate, repeat
from operator import add
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from multiprocessing.connection import Connection
    from multiprocessing.process import BaseProcess

Batch = TypeVar("Batch")
Result = TypeVar("Result")

_BATCH_CHARACTERS = 40_000
_ROW_OVERHEAD = 20
# Fewer batches than this are done sooner than a worker starts.
_BATCHES_PER_WORKER = 6

_Worker = tuple["BaseProcess", Any]
"""With our end of its pipe."""
_waiting: list[_Worker] = []


class WorkerError(RuntimeError):
    """A worker crashed or was killed. The message holds no transcript text."""


def default_jobs() -> int:
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    return min(cores, 8)


def batches(sizes: Iterable[int], speed: float = 1) -> list[slice]:
    """Consecutive rows, about a tenth of a second's full analysis to a batch.

    `speed` says how many times as fast the work in hand is.
    """
    ends = list(accumulate(map(add, sizes, repeat(_ROW_OVERHEAD)), initial=0))
    cuts, start = [], 0
    while start < len(ends) - 1:
        stop = min(bisect_left(ends, ends[start] + _BATCH_CHARACTERS * speed), len(ends) - 1)
        cuts.append(slice(start, stop))
        start = stop
    return cuts


def jobs_worth_starting(jobs: int, cuts: Sequence[slice]) -> int:
    return min(jobs, len(cuts), max(len(cuts) // _BATCHES_PER_WORKER, len(_waiting)))


def collect_garbage_rarely() -> None:
    """Scoring makes few cycles, and each full collection would walk the corpus and the caches."""
    gc.set_threshold(500_000, 20, 1_000)


def _without_collecting(work: Callable[[Batch], Result], task: Batch) -> Result:
    """Nearly all that a batch makes is freed at its end, so a collection midway finds nothing."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        return work(task)
    finally:
        if was_enabled:
            gc.enable()


def describe_crash(error: BaseException) -> str:
    """The kind of error and where it arose. Its message and locals could hold patient text."""
    if isinstance(error, WorkerError):
        return str(error)
    return "".join(traceback.format_tb(error.__traceback__)) + type(error).__name__


def run_batches(
    work: Callable[[Batch], Result], tasks: Iterable[Batch], jobs: int
) -> Generator[Result, None, None]:
    """`map(work, tasks)` on `jobs` processes, which end if the generator is closed.

    The standard pools either cannot be stopped mid-task or hang when a worker is killed.
    """
    # A waiting worker has its tables built, which this process may not.
    if jobs <= 1 and not _waiting:
        yield from (_without_collecting(work, task) for task in tasks)
        return
    workers = [_waiting.pop() for _ in range(min(max(jobs, 1), len(_waiting)))]
    borrowed = len(workers)
    try:
        _start(workers, jobs)
        yield from _exchange([link for _, link in workers], work, tasks)
        _waiting.extend(workers.pop() for _ in range(borrowed))
    finally:
        _stop(workers)


@contextmanager
def started_early(jobs: int, prepare: str) -> Iterator[None]:
    """Starts workers for `run_batches`, which serve every step.

    `prepare` builds their tables while the input is read. It is given as `module:function`, so
    as not to be imported yet.
    """
    try:
        # A fork shares what is imported, but is safe only on Linux and with no other thread.
        if jobs > 1 and sys.platform == "linux" and threading.active_count() == 1:
            from pkgutil import resolve_name

            resolve_name(prepare)
            gc.freeze()  # A collection would touch the shared pages, and so copy them.
            _start(_waiting, jobs, prepare, "fork")
        elif jobs > 1:
            _start(_waiting, jobs, prepare)
        yield
    finally:
        _stop(_waiting)


def _start(
    workers: list[_Worker], jobs: int, prepare: str | None = None, method: str = "spawn"
) -> None:
    if len(workers) >= jobs:
        return
    import multiprocessing

    context: Any = multiprocessing.get_context(method)
    # Spawning needs the real stderr, which a running Textual app has replaced.
    with redirect_stderr(sys.__stderr__), _interrupts_held(method):
        while len(workers) < jobs:
            ours, theirs = context.Pipe()
            inherited = [ours, *(link for _, link in workers)] if method == "fork" else []
            process = context.Process(target=_serve, args=(theirs, prepare, inherited), daemon=True)
            process.start()
            theirs.close()
            workers.append((process, ours))


def _stop(workers: list[_Worker]) -> None:
    for process, _ in workers:
        process.kill()
    while workers:
        workers.pop()[0].join()


@contextmanager
def _interrupts_held(method: str) -> Iterator[None]:
    """Workers inherit the mask, so Ctrl-C cannot catch one halfway through its imports."""
    if sys.platform == "win32":
        yield
        return
    if method == "spawn":
        from multiprocessing import resource_tracker

        resource_tracker.ensure_running()  # Starting it later would lift the mask.
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _exchange(links: Sequence[Any], work: object, tasks: Iterable[Batch]) -> Iterator[Any]:
    from multiprocessing.connection import wait

    numbered = enumerate(tasks)
    busy: dict[Any, int] = {}
    finished: dict[int, Any] = {}
    due = 0

    def hand_out(link: Any) -> None:
        if (task := next(numbered, None)) is not None:
            busy[link] = task[0]
            link.send((None, task[1]))

    try:
        for link in links:
            link.send((work, None))
        for link in links:
            hand_out(link)
        while busy:
            ready: list[Any] = wait(list(busy))
            for link in ready:
                result = finished[busy.pop(link)] = link.recv()
                if isinstance(result, WorkerError):
                    raise result
                hand_out(link)
            while due in finished:
                yield finished.pop(due)
                due += 1
    except (EOFError, ConnectionError):
        raise WorkerError("A worker process was killed, perhaps for lack of memory") from None


def _serve(link: "Connection", prepare: str | None, inherited: Sequence["Connection"]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    for parents_end in inherited:
        parents_end.close()  # Otherwise no worker would see that the parent has gone.
    for stop in signal.Signals:
        if stop.name in ("SIGTERM", "SIGHUP") and callable(signal.getsignal(stop)):
            signal.signal(stop, signal.SIG_DFL)
    collect_garbage_rarely()
    if prepare:
        from pkgutil import resolve_name

        resolve_name(prepare)()
    try:
        while True:
            new_work, task = link.recv()
            if new_work:
                work = new_work
                continue
            try:
                result = _without_collecting(work, task)
            except Exception as error:
                result = WorkerError(describe_crash(error))
            link.send(result)
    except (EOFError, ConnectionError):
        return  # The parent has gone.
