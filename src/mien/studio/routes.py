"""The page, its socket, uploads and downloads."""

import asyncio
import mimetypes
import re
import uuid
from collections.abc import Callable
from concurrent.futures import Executor
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import jinja2
from starlette.requests import ClientDisconnect, Request
from starlette.responses import (
    FileResponse,
    HTMLResponse,
    JSONResponse,
    PlainTextResponse,
    Response,
)
from starlette.routing import BaseRoute, Mount, Route, WebSocketRoute
from starlette.staticfiles import StaticFiles
from starlette.websockets import WebSocket, WebSocketDisconnect, WebSocketState

from mien.core.atomic import writing
from mien.core.errors import MienError
from mien.studio.session import Reply, Session
from mien.workflows.samples import write_sample_photo

LARGEST_UPLOAD = 10**9
IN_ANOTHER_TAB = 4001  # The code that a socket is closed with.

_STATIC = Path(__file__).with_name("static")
_TEMPLATES = jinja2.Environment(loader=jinja2.PackageLoader("mien.studio"), autoescape=True)
_RELOAD_SECONDS = 1.0

Result = TypeVar("Result")


class Routes:
    """`worker` is the one thread that touches the session. Uploads go in `scratch`."""

    def __init__(self, session: Session, worker: Executor, scratch: Path) -> None:
        self._session, self._worker, self._scratch = session, worker, scratch
        self._turn = asyncio.Lock()
        self._tab: WebSocket | None = None

    def all(self) -> list[BaseRoute]:
        """Their paths are below the token."""
        mimetypes.add_type("text/javascript", ".js")  # Windows' registry may say otherwise.
        return [
            Route("/", self._page),
            WebSocketRoute("/socket", self._socket),
            Route("/upload", self._upload, methods=["POST"]),
            Route("/sample", self._sample, methods=["POST"]),
            Route("/download/{name}", self._download),
            Mount("/", StaticFiles(directory=_STATIC)),
        ]

    def _call(self, job: Callable[..., Result], *arguments: Any) -> asyncio.Future[Result]:
        return asyncio.wrap_future(self._worker.submit(job, *arguments))

    async def _page(self, request: Request) -> Response:
        limit = {"largest_upload": LARGEST_UPLOAD}
        return HTMLResponse(_TEMPLATES.get_template(self._session.page).render(limit))

    async def _socket(self, socket: WebSocket) -> None:
        """One tab has the session. Another gets it only if the user says so."""
        await socket.accept()
        if "take-over" in socket.query_params and self._tab:
            await _dismiss(self._tab)
        try:
            await asyncio.wait_for(self._turn.acquire(), _RELOAD_SECONDS)
        except TimeoutError:
            await _dismiss(socket)
            return
        self._tab = socket
        try:
            with suppress(WebSocketDisconnect):
                await _send(socket, await self._call(self._session.arrive))
                while (message := await socket.receive())["type"] == "websocket.receive":
                    content = message.get("text") or message.get("bytes") or b""
                    await _send(socket, await self._call(self._session.receive, content))
        finally:
            leaving = self._call(self._session.leave)
            self._tab = None
            self._turn.release()  # The worker takes its jobs in order.
            await leaving

    async def _upload(self, request: Request) -> Response:
        name = request.query_params.get("name", "")[:200] or "the file"
        suffix = re.search(r"\.mjpe?g$", name.lower())  # Known by its name alone.
        path = self._scratch / f"{uuid.uuid4().hex}{suffix[0] if suffix else ''}"
        length = request.headers.get("content-length")
        if length is None or "transfer-encoding" in request.headers:
            return JSONResponse({"problem": "an upload must state its length"}, 411)
        if int(length) > LARGEST_UPLOAD:
            cause = f"the studio takes files of up to {LARGEST_UPLOAD / 10**9:g} GB"
            return JSONResponse({"problem": f"{name}: {cause}; use mien analyze"}, 413)
        try:
            with writing(path), path.open("wb") as file:
                async for chunk in request.stream():
                    file.write(chunk)
        except (ClientDisconnect, MienError) as error:
            path.unlink(missing_ok=True)
            return JSONResponse({"problem": str(error)}, 400)
        return await self._open(path, name)

    async def _sample(self, request: Request) -> Response:
        path = self._scratch / f"{uuid.uuid4().hex}.jpg"
        await self._call(write_sample_photo, path)
        return await self._open(path, "sample.jpg")

    async def _open(self, path: Path, name: str) -> Response:
        try:
            return JSONResponse({"still": await self._call(self._session.open_file, path, name)})
        except MienError as error:
            return JSONResponse({"problem": str(error)}, 400)

    async def _download(self, request: Request) -> Response:
        for path in await self._call(self._session.downloads):
            if path.name == request.path_params["name"] and path.exists():
                return FileResponse(path, filename=path.name)
        return PlainTextResponse("The studio has no such file.", 404)


async def _send(socket: WebSocket, replies: list[Reply]) -> None:
    for reply in replies:
        if socket.application_state is not WebSocketState.CONNECTED:
            raise WebSocketDisconnect
        await (socket.send_bytes(reply) if isinstance(reply, bytes) else socket.send_json(reply))


async def _dismiss(socket: WebSocket) -> None:
    if socket.application_state is WebSocketState.CONNECTED:
        with suppress(WebSocketDisconnect):
            await socket.close(IN_ANOTHER_TAB)
