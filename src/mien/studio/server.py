"""Serve a session to this machine alone."""

import secrets
import socket
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import uvicorn
from starlette.applications import Starlette
from starlette.routing import Mount

from mien.core.errors import SettingsError
from mien.studio.guard import Guard
from mien.studio.messages import LARGEST_MESSAGE
from mien.studio.routes import Routes
from mien.studio.session import Session

_LOOPBACK = "127.0.0.1"


@contextmanager
def serving(session: Session, port: int = 0) -> Iterator[str]:
    """Gives the page's address, and closes the session at the end. Port 0 is any free one."""
    with ExitStack() as stack:
        listener = stack.enter_context(_listen(port))
        port, token = listener.getsockname()[1], secrets.token_urlsafe(24)
        scratch = Path(stack.enter_context(TemporaryDirectory(prefix="mien-studio-")))
        worker = stack.enter_context(ThreadPoolExecutor(1, "mien-studio"))
        stack.callback(lambda: worker.submit(session.close).result())
        app = Starlette(routes=[Mount(f"/{token}", routes=Routes(session, worker, scratch).all())])
        config = uvicorn.Config(
            Guard(app, port, token),
            ws="websockets-sansio",
            ws_max_size=LARGEST_MESSAGE,
            ws_per_message_deflate=False,  # It would take longer than measuring the frame.
            ws_ping_interval=None,  # On loopback, a closed tab is always noticed.
            lifespan="off",
            proxy_headers=False,
            log_config=None,
            access_log=False,
            timeout_graceful_shutdown=2,
        )
        server = uvicorn.Server(config)
        thread = threading.Thread(target=server.run, args=([listener],), name="mien-server")
        thread.start()
        try:
            yield f"http://{_LOOPBACK}:{port}/{token}/"
        finally:
            server.should_exit = True
            thread.join()


def _listen(port: int) -> socket.socket:
    try:
        listener = socket.create_server((_LOOPBACK, port))
    except OSError as error:
        message = f"port {port} is in use or not allowed; leave out --port to get a free one"
        raise SettingsError(message) from error
    # Connections inherit this. Without it, an answer can wait 40 ms for the one before it.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
