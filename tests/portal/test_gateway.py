"""The gateway between a scripted client and Django."""

import asyncio
import errno
import io

import pytest
from django.core.handlers.wsgi import WSGIHandler
from django.http import FileResponse, HttpResponse, StreamingHttpResponse

from portal.web import gateway
from portal.web.gateway import Gateway, request_body

LEAVES = {"type": "http.disconnect"}


def exchange(application, *arrivals, length=0, pause=0, path="/", headers=(), sent=None):
    """The client sends each of `arrivals` after a pause, and then falls silent."""
    waiting, sent = list(arrivals), [] if sent is None else sent
    scope = {
        "method": "POST" if length else "GET",
        "path": path,
        "query_string": b"",
        "server": ("testserver", 80),
        "client": ("127.0.0.1", 1),
        "headers": [(b"content-length", b"%d" % length), *headers],
    }

    async def receive():
        await asyncio.sleep(pause if waiting else 3600)
        arrival = waiting.pop(0)
        return arrival if arrival is LEAVES else {"type": "http.request", "body": arrival, "more_body": True}

    async def send(message):
        sent.append(message)

    asyncio.run(Gateway(application, 1)(scope, receive, send))
    return sent[0]["status"], b"".join(message.get("body", b"") for message in sent)


def echo(environ, start_response):
    return HttpResponse(environ["wsgi.input"].read())


def test_a_body_that_stops_or_dribbles_times_out(monkeypatch):
    monkeypatch.setattr(request_body, "STALL_SECONDS", 0.05)
    assert exchange(echo, b"half", length=8)[0] == 408
    assert exchange(echo, *[b"x"] * 50, length=50, pause=0.02)[0] == 408


def test_a_steady_body_may_take_longer_than_a_stall(monkeypatch):
    monkeypatch.setattr(request_body, "STALL_SECONDS", 1)
    assert exchange(echo, *[b"x" * 1000] * 120, length=120_000, pause=0.01) == (200, b"x" * 120_000)


def test_half_a_form_never_reaches_a_view():
    assert exchange(echo, b"torque=2", LEAVES, length=9)[0] == 400


def test_a_body_that_the_disk_has_no_room_for_is_explained(monkeypatch):
    class FullDisk(io.BytesIO):
        def write(self, data):
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(gateway, "SpooledTemporaryFile", lambda _: FullDisk())
    status, body = exchange(WSGIHandler(), b"abc", length=3, path="/api/v1/scans/read")
    assert (status, b"disk-full" in body) == (507, True)


def test_headers_and_paths_reach_django_as_they_were_meant():
    seen = {}
    headers = [(b"cookie", b"a=1"), (b"cookie", b"b=2"), (b"x-forwarded-for", b"proxy"), (b"x_forwarded_for", b"lie")]
    exchange(lambda environ, _: seen.update(environ) or HttpResponse(), path="/škoda/", headers=headers)
    assert (seen["HTTP_COOKIE"], seen["HTTP_X_FORWARDED_FOR"]) == ("a=1; b=2", "proxy")
    assert seen["PATH_INFO"].encode("latin-1").decode() == "/škoda/"


@pytest.mark.parametrize("size", [0, 10, 128_000, 1_000_001])
def test_files_and_lists_arrive_whole(size):
    content = (b"0123456789" * 100_001)[:size]
    file = io.BytesIO(content)
    assert exchange(lambda *_: FileResponse(file)) == (200, content)
    assert file.closed
    assert exchange(lambda *_: StreamingHttpResponse([content[:5], b"", content[5:]])) == (200, content)


def test_a_list_that_fails_half_way_is_not_ended_as_if_it_were_whole():
    def rows():
        yield "first"
        raise LookupError

    sent = []
    with pytest.raises(LookupError):
        exchange(lambda *_: StreamingHttpResponse(rows()), sent=sent)
    assert all(message["more_body"] for message in sent[1:])


def test_a_file_is_not_read_to_its_end_for_a_client_that_has_left():
    file = io.BytesIO(bytes(10_000_000))
    assert len(exchange(lambda *_: FileResponse(file), LEAVES)[1]) < 10_000_000
    assert file.closed
