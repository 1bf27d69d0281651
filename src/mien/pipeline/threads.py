"""The pipeline's threads."""

import atexit
import threading
from collections.abc import Callable, Generator, Iterable
from contextlib import closing, suppress
from queue import Empty, Full, Queue
from typing import TypeVar

from mien.core.helpers import cores, give_way

T = TypeVar("T")


def ahead(
    items: Generator[T, None, None], depth: int, polite: bool = False
) -> Generator[T, None, None]:
    """The same items, at most `depth` of them made in advance.

    An error is raised after the items that came before it. Closing stops the thread. A `polite`
    thread leaves a core to the pipeline's slowest stage when there are too few for all. On one
    core, there is no thread.
    """
    if cores() == 1:
        yield from items
        return
    queue: Queue[tuple[T] | BaseException | None] = Queue(depth)
    stopping = threading.Event()

    def produce() -> None:
        try:
            if polite:
                give_way()
            with closing(items):
                for item in items:
                    queue.put((item,))
                    if stopping.is_set():
                        break
            queue.put(None)
        except BaseException as error:
            queue.put(error)

    def stop() -> None:
        stopping.set()
        while thread.is_alive():
            with suppress(Empty):
                queue.get_nowait()
            thread.join(0.001)
        with suppress(Full):
            queue.put_nowait(None)  # Another stage's thread may still be waiting here.

    thread = threading.Thread(target=produce, name="mien", daemon=True)
    thread.start()
    # A program may end in mid-stream, and a thread that is inside a network then would crash it.
    atexit.register(stop)
    try:
        while isinstance(entry := queue.get(), tuple):
            yield entry[0]
        if entry is not None:
            raise entry
    finally:
        atexit.unregister(stop)
        stop()


def in_batches(
    items: Iterable[T], weight: Callable[[T], float], limit: float
) -> Generator[list[T], None, None]:
    """Lists of items that weigh about `limit`. Items before an error are given before it."""
    batch: list[T] = []
    total = 0.0
    try:
        for item in items:
            batch.append(item)
            total += weight(item)
            if total >= limit:
                yield batch
                batch, total = [], 0.0
    except Exception:
        if batch:
            yield batch
        raise
    if batch:
        yield batch
