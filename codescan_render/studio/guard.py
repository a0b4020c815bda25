"""Admits only the studio's own page: the right host, the right origin, and the secret at the head of the path."""

import secrets
import threading

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

LOOPBACK = "127.0.0.1"
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


class AccessGuard:
    """The secret is in the path, and not in a cookie, which a browser would send to every port of this machine."""

    def __init__(self, app: ASGIApp, port: int, secret: str) -> None:
        self._app, self._secret = app, secret.encode()
        self.admitted = threading.Event()
        """Is set by the first request that is let in."""
        # A browser leaves the default port out.
        self._hosts = [f"{name}:{port}".removesuffix(":80") for name in (LOOPBACK, "localhost")]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        refusal = self._refusal(Headers(scope=scope), scope["raw_path"])
        if not refusal:
            self.admitted.set()
        await (PlainTextResponse(refusal, 403) if refusal else self._app)(scope, receive, send_with_headers)

    def _refusal(self, headers: Headers, path: bytes) -> str | None:
        if (host := headers.get("host")) not in self._hosts:
            return f"The studio answers only as {self._hosts[0]}."
        if headers.get("origin", f"http://{host}") != f"http://{host}":
            return "The studio answers only to its own page."
        if not secrets.compare_digest(path.removeprefix(b"/").partition(b"/")[0], self._secret):
            return "Open the whole address that `codescan-render studio` printed."
        return None
