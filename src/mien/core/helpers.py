"""Threads for short jobs."""

import os
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache


def give_way() -> None:
    """Lower the calling thread's priority, since its work can wait."""
    if sys.platform == "linux":  # Elsewhere this would slow the whole process.
        os.nice(5)


def helpers(polite: bool = False) -> ThreadPoolExecutor:
    """This process's pool. The `polite` one gives way to other threads."""
    return _pool(os.getpid(), polite)  # A forked process has another id, and so gets live threads.


@cache
def _pool(process_id: int, polite: bool) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(None, "mien-helper", give_way if polite else None)
