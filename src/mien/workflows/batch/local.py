"""Run tasks on this machine: in this process, or in several."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, ProcessPoolExecutor, wait
from multiprocessing.connection import Connection
from typing import Any

from mien.core.helpers import cores
from mien.workflows.batch.task import Orders, Outcome, Task, bundled, crashed
from mien.workflows.batch.worker import work

Show = Callable[[dict[Task, float]], None]  # Hears how far each running task has come.

# A forked child would inherit locks that this process's threads hold.
_CONTEXT = multiprocessing.get_context("spawn")
_SECONDS_TO_START = 1.0
_SHOW_SECONDS = 0.25
_BYTES_PER_WORKER = 500_000_000


def usual_workers(tasks: Sequence[Task]) -> int:
    """As many as the machine has room for, unless they would finish no sooner."""
    seconds = [task.seconds for task in tasks]
    useful = round(sum(seconds) / max([*seconds, _SECONDS_TO_START]))
    if useful <= 1:
        return 1
    import joblib
    import psutil

    room = psutil.virtual_memory().available // _BYTES_PER_WORKER
    return max(min(useful, room, cores(), joblib.cpu_count()), 1)  # joblib knows of quotas.


def in_workers(
    orders: Orders, tasks: Sequence[Task], count: int, show: Show
) -> Generator[Outcome, None, None]:
    """The outcomes as they come. A worker that dies is replaced, and costs the others nothing."""
    waiting, failed_once = deque(bundled(tasks)), set()
    workers = [_Worker() for _ in range(min(count, len(waiting)))]
    share, idle = max(cores() // max(len(workers), 1), 1), list(workers)
    busy: dict[Future[list[Outcome]], tuple[_Worker, list[Task]]] = {}
    try:
        while waiting or busy:
            while waiting and idle:
                worker, bundle = idle.pop(), waiting.popleft()
                busy[worker.take(orders, bundle, share)] = worker, bundle
            for future in wait(busy, _SHOW_SECONDS, FIRST_COMPLETED).done:
                worker, bundle = busy.pop(future)
                idle.append(worker)
                try:
                    yield from future.result()
                except BrokenExecutor:
                    worker.stop()
                    yield from (crashed(task) for task in bundle if task in failed_once)
                    waiting.extend([task] for task in bundle if task not in failed_once)
                    failed_once.update(bundle)
            show({bundle[0]: worker.done.value for worker, bundle in busy.values()})
    finally:
        for worker in workers:
            worker.stop()


class _Worker:
    """A process, started when it is needed. `done` is how much of its task is behind it."""

    def __init__(self) -> None:
        self.done = _CONTEXT.RawValue("d")
        self._running: tuple[ProcessPoolExecutor, Connection] | None = None

    def take(self, orders: Orders, bundle: list[Task], share: int) -> "Future[list[Outcome]]":
        if self._running is None:
            theirs, ours = _CONTEXT.Pipe(duplex=False)
            self._running = ProcessPoolExecutor(1, _CONTEXT, _prepare, (self.done, theirs)), ours
        self.done.value = 0
        try:
            return self._running[0].submit(_work, orders, bundle, share)
        except BrokenExecutor:  # It died between two tasks.
            self.stop()
            return self.take(orders, bundle, share)

    def stop(self) -> None:
        if self._running:
            (pool, lifeline), self._running = self._running, None
            lifeline.close()
            pool.shutdown()


_done: Any = None


def _prepare(done: Any, lifeline: Connection) -> None:
    """A worker ends when its parent lets go of the lifeline, as it also does when it is killed."""
    global _done
    _done = done
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def hold_on() -> None:
        try:
            lifeline.poll(None)
        finally:
            os._exit(0)

    threading.Thread(target=hold_on, daemon=True).start()


def _work(orders: Orders, bundle: list[Task], share: int) -> list[Outcome]:
    return work(orders, bundle, share, lambda _, done: setattr(_done, "value", done))
