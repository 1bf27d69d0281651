"""This process's share of the machine, and threads for short jobs."""

import os
import sys
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from typing import TypeVar

T = TypeVar("T")

_share: int | None = None


def cores() -> int:
    """How many this process may keep busy. Results never depend on it."""
    if sys.platform == "linux":  # A cluster's job gets some of its node's cores.
        return _share or len(os.sched_getaffinity(0))
    return _share or os.cpu_count() or 1


def limit_cores(count: int) -> None:
    """Keep to so many, because other workers have the rest."""
    global _share
    _share = count


def give_way() -> None:
    """Lower the calling thread's priority, since its work can wait."""
    if sys.platform == "linux":  # Elsewhere this would slow the whole process.
        os.nice(5)


def beside(job: Callable[[], T], polite: bool = False) -> "Future[T]":
    """Start a job on another thread; a `polite` one gives way. On one core, do it now."""
    if cores() > 1:
        return _pool(os.getpid(), polite).submit(job)  # A forked process needs live threads.
    done: Future[T] = Future()
    done.set_result(job())
    return done


@cache
def _pool(process_id: int, polite: bool) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(None, "mien-helper", give_way if polite else None)
