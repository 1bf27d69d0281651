"""Run tasks on a Dask cluster, whose workers see the same files under the same paths."""

from collections.abc import Generator, Sequence
from concurrent.futures import CancelledError

from mien.core.errors import MienError, first_line
from mien.workflows.batch.task import Orders, Outcome, Task, bundled, crashed
from mien.workflows.batch.worker import work

_CONNECT_SECONDS = 10
_BUNDLE_SECONDS = 2.0


def on_cluster(
    orders: Orders, tasks: Sequence[Task], address: str
) -> Generator[Outcome, None, None]:
    """The outcomes as they come. The scheduler gives a dead worker's tasks to another."""
    try:
        from distributed import Client, KilledWorker, as_completed
    except ImportError as error:
        raise MienError("a cluster needs an extra: pip install 'mien[cluster]'") from error
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise MienError(f"no Dask scheduler answers at {address}: {first_line(error)}") from error
    with client:
        bundles, futures = {}, as_completed(loop=client.loop)

        def submit(bundle: list[Task]) -> None:
            future = client.submit(work, orders, bundle, 1, pure=False)
            bundles[future.key] = bundle
            futures.add(future)

        for bundle in bundled(tasks, _BUNDLE_SECONDS):
            submit(bundle)
        for future in futures:
            bundle = bundles.pop(future.key)
            try:
                yield from future.result()
            except KilledWorker:
                if len(bundle) == 1:
                    yield crashed(bundle[0])
                else:
                    for task in bundle:
                        submit([task])
            except (CancelledError, OSError) as error:
                raise MienError(
                    f"the scheduler at {address} is gone; run again to go on"
                ) from error
            future.release()  # Or Dask would do it again when the worker that holds it dies.
