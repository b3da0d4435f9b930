"""Take in a request's body for as long as it keeps coming."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import IO, Any

Receive = Callable[[], Awaitable[dict[str, Any]]]

# Keys of the WSGI environ. The first asks Django only whether the body is wanted, to which 100 Continue says yes.
BODY_PENDING = "baybook.body_pending"
BODY_ERROR = "baybook.body_error"

STALL_SECONDS = 60
LEAST_BYTES_A_SECOND = 500
LARGEST_IN_MEMORY = 64_000


class ClientGone(Exception):
    pass


async def receive_body(receive: Receive, length: int, body: IO[bytes]) -> OSError | None:
    """Raises TimeoutError if it stalls. An error of our own disk is returned, for Django to explain."""
    loop, received, failure = asyncio.get_running_loop(), 0, None
    deadline = loop.time() + STALL_SECONDS
    while received < length:
        async with asyncio.timeout_at(deadline):
            message = await receive()
        chunk = message.get("body", b"")
        received += len(chunk)
        if received < length and not message.get("more_body"):
            raise ClientGone
        # After a failure the rest is still read, because a browser shows no reply until it has sent everything.
        if not failure:
            failure = await _store(chunk, body, in_thread=length > LARGEST_IN_MEMORY)
        # Bytes buy time, so that one byte now and then does not keep a request alive.
        deadline = min(deadline + len(chunk) / LEAST_BYTES_A_SECOND, loop.time() + STALL_SECONDS)
    if not failure:
        body.seek(0)
    return failure


async def _store(chunk: bytes, body: IO[bytes], *, in_thread: bool) -> OSError | None:
    def write() -> OSError | None:
        try:
            body.write(chunk)
            body.flush()
        except OSError as error:
            return error
        return None

    return await asyncio.to_thread(write) if in_thread else write()
