"""Send Django's response at the client's pace, after Django has finished with it."""

import asyncio
import os
from collections.abc import Awaitable, Callable, Iterable
from contextlib import closing
from dataclasses import dataclass
from tempfile import TemporaryFile
from typing import Any, Protocol

from django.db import close_old_connections

from portal.web.gateway.request_body import Receive

Send = Callable[[dict[str, Any]], Awaitable[None]]

CHUNK_BYTES = 128_000
_POLL_SECONDS = 0.02


class Stream(Protocol):
    async def read(self) -> bytes: ...

    async def close(self) -> None: ...


@dataclass(frozen=True)
class Reply:
    status: int
    headers: list[tuple[str, str]]
    body: bytes = b""
    # What follows the body.
    rest: Stream | None = None

    async def send(self, send: Send, receive: Receive) -> None:
        headers = [(name.encode("latin-1"), value.strip().encode("latin-1")) for name, value in self.headers]
        await send({"type": "http.response.start", "status": self.status, "headers": headers})
        if not self.rest:
            await send({"type": "http.response.body", "body": self.body})
            return
        # Granian takes what is sent to a client that has left, and raises nothing.
        disconnect = asyncio.create_task(_disconnect(receive))
        try:
            chunk = self.body or await self.rest.read()
            while chunk and not disconnect.done():
                await send({"type": "http.response.body", "body": chunk, "more_body": True})
                chunk = await self.rest.read()
            await send({"type": "http.response.body"})
        finally:
            disconnect.cancel()
            await self.rest.close()


async def _disconnect(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass


def run_application(
    application: Callable[..., Any], environ: dict[str, Any], hand_over: Callable[[Reply], object]
) -> None:
    """In one of Django's threads, which has given its database connection back when this returns."""
    headers: list[tuple[str, str]] = []
    response = application(environ, lambda _, given: headers.extend(given))
    status = response.status_code
    if getattr(response, "file_to_stream", None):
        close_old_connections()
        stream = _FileStream(response)
        first = stream.read_chunk()
        # Most pictures and scripts are small, and streaming costs several times as much.
        is_whole = response.get("Content-Length") == str(len(first))
        if is_whole:
            response.close()
        hand_over(Reply(status, headers, first, None if is_whole else stream))
    elif response.streaming:
        with closing(response):
            spool = _SpooledStream()
            hand_over(Reply(status, headers, rest=spool))
            spool.fill(response)
    else:
        with closing(response):
            content = response.content
        hand_over(Reply(status, headers, content))


class _FileStream:
    def __init__(self, response: Any) -> None:
        self._response = response

    def read_chunk(self) -> bytes:
        chunk: bytes = self._response.file_to_stream.read(CHUNK_BYTES)
        return chunk

    async def read(self) -> bytes:
        return await asyncio.to_thread(self.read_chunk)

    async def close(self) -> None:
        await asyncio.to_thread(self._response.close)


class _SpooledStream:
    """A list from the database is written to a temporary file at full speed, and the client follows behind."""

    def __init__(self) -> None:
        self._file = TemporaryFile()  # noqa: SIM115 (`close` does)
        self._position = 0
        self._is_filled = False
        self._error: Exception | None = None

    def fill(self, chunks: Iterable[bytes]) -> None:
        """Closing the stream ends this at its next write."""
        try:
            for chunk in chunks:
                self._file.write(chunk)
                self._file.flush()
        except Exception as error:
            self._error = error
        self._is_filled = True

    async def read(self) -> bytes:
        while True:
            was_filled = self._is_filled
            chunk = os.pread(self._file.fileno(), CHUNK_BYTES, self._position)
            self._position += len(chunk)
            # This breaks the connection, so that half a list cannot pass for all of it.
            if self._error:
                raise self._error
            if chunk or was_filled:
                return chunk
            await asyncio.sleep(_POLL_SECONDS)

    async def close(self) -> None:
        self._file.close()
