"""Between the web server and Django, so that no thread or database connection ever waits for a client.

Django's own ASGI handler will not do: it stores any stranger's body whole, has no timeout, and starts a thread for
every request.
"""

import asyncio
import io
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from http import HTTPStatus
from tempfile import SpooledTemporaryFile
from typing import Any

from portal.web.gateway.request_body import (
    BODY_ERROR,
    BODY_PENDING,
    LARGEST_IN_MEMORY,
    ClientGone,
    Receive,
    receive_body,
)
from portal.web.gateway.responses import Reply, Send, run_application

# A larger body is taken in only once Django has said that its sender may send it.
LARGEST_UNCHECKED_BODY = 256_000
_LAST_WORDS = [("Content-Type", "text/plain"), ("Connection", "close")]
_TIMED_OUT = Reply(
    HTTPStatus.REQUEST_TIMEOUT,
    _LAST_WORDS,
    b"The request stopped arriving, so nothing was saved. Check the connection and send it again.\n",
)
_CUT_SHORT = Reply(HTTPStatus.BAD_REQUEST, _LAST_WORDS, b"Only part of the request arrived, so nothing was saved.\n")


class Gateway:
    """An ASGI application. The event loop talks to clients, and a few threads run Django's WSGI application."""

    def __init__(self, application: Callable[..., Any], threads: int) -> None:
        self._application = application
        self._threads = ThreadPoolExecutor(threads)

    async def __call__(self, scope: dict[str, Any], receive: Receive, send: Send) -> None:
        try:
            reply = await self._reply_to(_environ(scope), receive)
        except TimeoutError:
            reply = _TIMED_OUT
        except ClientGone:
            reply = _CUT_SHORT
        await reply.send(send, receive)

    async def _reply_to(self, environ: dict[str, Any], receive: Receive) -> Reply:
        length = int(environ.get("CONTENT_LENGTH", 0))
        if not length:
            return await self._run_django(environ)
        if length > LARGEST_UNCHECKED_BODY:
            verdict = await self._run_django(environ | {BODY_PENDING: True})
            if verdict.status != HTTPStatus.CONTINUE:
                return verdict
        body = SpooledTemporaryFile(LARGEST_IN_MEMORY)  # noqa: SIM115
        try:
            error = await receive_body(receive, length, body)
            return await self._run_django(environ | {"wsgi.input": body, BODY_ERROR: error})
        finally:
            # On a full disk, closing fails as the last write did.
            with suppress(OSError):
                body.close()

    def _run_django(self, environ: dict[str, Any]) -> "asyncio.Future[Reply]":
        loop = asyncio.get_running_loop()
        ready: asyncio.Future[Reply] = loop.create_future()

        def run() -> None:
            try:
                run_application(
                    self._application, environ, lambda reply: loop.call_soon_threadsafe(ready.set_result, reply)
                )
            except Exception as error:
                loop.call_soon_threadsafe(ready.set_exception, error)

        self._threads.submit(run)
        return ready


def _environ(scope: dict[str, Any]) -> dict[str, Any]:
    return {
        "REQUEST_METHOD": scope["method"],
        "SCRIPT_NAME": "",
        "PATH_INFO": scope["path"].encode().decode("latin-1"),
        "QUERY_STRING": scope["query_string"].decode("latin-1"),
        "SERVER_NAME": scope["server"][0],
        "SERVER_PORT": str(scope["server"][1]),
        "REMOTE_ADDR": scope["client"][0],
        "wsgi.url_scheme": "http",
        "wsgi.input": io.BytesIO(),
        **_header_variables(scope["headers"]),
    }


def _header_variables(headers: Iterable[tuple[bytes, bytes]]) -> dict[str, str]:
    variables: dict[str, str] = {}
    for name, value in headers:
        # X_Forwarded_For would pass for the proxy's X-Forwarded-For.
        if b"_" in name:
            continue
        key = name.decode("latin-1").upper().replace("-", "_")
        if key not in ("CONTENT_TYPE", "CONTENT_LENGTH"):
            key = f"HTTP_{key}"
        text, separator = value.decode("latin-1"), "; " if key == "HTTP_COOKIE" else ","
        variables[key] = f"{variables[key]}{separator}{text}" if key in variables and key != "CONTENT_LENGTH" else text
    return variables
