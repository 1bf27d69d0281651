"""End a command that runs until it is told to stop."""

import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_SIGNALS = [one for one in signal.Signals if one.name in ("SIGINT", "SIGTERM", "SIGHUP")]


@contextmanager
def on_stop_signal(stop: Callable[[], None]) -> Iterator[None]:
    """Call `stop` on Ctrl-C, a request to end, or a closed terminal.

    An exception could strike in the middle of a write, so a signal only asks for the end.
    """
    under_nohup = [one for one in _SIGNALS if one.name == "SIGHUP" and signal.getsignal(one)]
    heeded = (one for one in _SIGNALS if one not in under_nohup)
    before = {one: signal.signal(one, lambda *_: stop()) for one in heeded}
    try:
        yield
    finally:
        for one, handler in before.items():
            signal.signal(one, handler)
