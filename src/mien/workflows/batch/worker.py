"""What runs in a worker's process, on this machine or on a cluster."""

import os
import threading
from collections.abc import Sequence
from functools import lru_cache

import cv2

from mien.core.errors import MienError
from mien.core.helpers import limit_cores
from mien.pipeline.analyzer import Analyzer
from mien.workflows.batch.measuring import Advance, Measuring
from mien.workflows.batch.task import Orders, Outcome, Task


def work(
    orders: Orders, tasks: Sequence[Task], cores: int, advance: Advance = lambda task, share: None
) -> list[Outcome]:
    """Do tasks in a worker, which has so many cores to itself."""
    limit_cores(cores)
    cv2.setNumThreads(1)
    with _loading:
        analyzer = _analyzer_for(orders)
    return list(Measuring(analyzer, orders).outcomes(tasks, advance))


_loading = threading.Lock()


@lru_cache(maxsize=2)
def _analyzer_for(orders: Orders) -> Analyzer:
    analyzer = Analyzer(**vars(orders.settings))
    found = analyzer.describe()
    found["settings"]["calibration"] = orders.described["settings"]["calibration"]  # Only its path.
    if found != orders.described:
        raise MienError(
            f"a worker (process {os.getpid()}) has another version of mien or of its models, "
            "or a file that the settings name has changed since this run began"
        )
    return analyzer
