"""Let in only the studio's own page.

Any site that is open in the browser can send requests to this machine. The token in the path keeps
out those that do not know it, Origin those that learned it, and Host those that point a name of
their own at this machine. A cookie would not do as the token: browsers send it to every port.
"""

import secrets

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_REFUSAL = "This is a mien studio. Open it by the whole address that the command printed."


class Guard:
    """Wraps the whole application, so that no route can be added outside it."""

    def __init__(self, app: ASGIApp, port: int, token: str) -> None:
        self._app, self._token = app, token.encode()
        self._hosts = {f"{name}:{port}".removesuffix(":80") for name in ("127.0.0.1", "localhost")}
        self._headers = {
            "Content-Security-Policy": (
                "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
                "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
            ),
            "Cache-Control": "no-store",
            "Cross-Origin-Opener-Policy": "same-origin",
            "Cross-Origin-Resource-Policy": "same-origin",
            "Referrer-Policy": "same-origin",
            "X-Content-Type-Options": "nosniff",
        }

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(self._headers)
            await send(message)

        if self._admits(scope):
            await self._app(scope, receive, send_with_headers)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close"})
        else:
            await PlainTextResponse(_REFUSAL, 403)(scope, receive, send_with_headers)

    def _admits(self, scope: Scope) -> bool:
        headers = Headers(scope=scope)
        host, token = headers.get("host"), scope["path"].removeprefix("/").partition("/")[0]
        own_origin = f"http://{host}"
        # Browsers leave Origin out only when they read.
        is_reading = scope.get("method") in ("GET", "HEAD")
        return (
            host in self._hosts
            and headers.get("origin", own_origin if is_reading else None) == own_origin
            and secrets.compare_digest(token.encode(errors="replace"), self._token)
        )
