"""Keeps slow work off the thread that draws and reads keys."""

import asyncio
import threading
from collections.abc import Callable, Coroutine
from concurrent.futures import Future
from typing import Any, TypeVar

from textual.dom import DOMNode
from textual.worker import Worker

Result = TypeVar("Result")


async def in_thread(work: Callable[[], Result]) -> Result:
    """Gives what `work` gives. Unlike `asyncio.to_thread`, this never holds up quitting."""
    future: Future[Result] = Future()
    future.set_running_or_notify_cancel()

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return await asyncio.wrap_future(future)


def start(node: DOMNode, work: Callable[[], Coroutine[None, None, Result]]) -> Worker[Result]:
    """Starts a worker. Given a coroutine, one that quitting cancels first would print a warning."""
    return node.run_worker(work)


class LatestWorker:
    """Runs one request at a time, and drops those that a newer one has overtaken."""

    def __init__(self, node: DOMNode) -> None:
        self._node = node
        self._wanted: tuple[Callable[[], Any], Callable[[Any], object]] | None = None
        self.is_busy = False

    def request(self, work: Callable[[], Result], show: Callable[[Result], object]) -> None:
        """Runs `work` in a thread, and calls `show` with its result on the screen's thread."""
        self._wanted = work, show
        if not self.is_busy:
            self.is_busy = True
            start(self._node, self._serve)

    def cancel(self) -> None:
        """Drops the result of the request under way."""
        self._wanted = None

    async def _serve(self) -> None:
        while request := self._wanted:
            result = await in_thread(request[0])
            if request is self._wanted:
                self._wanted = None
                request[1](result)
        self.is_busy = False
