"""Try a file first in a process that has limits on time and memory.

Nesting costs the HTML parser its square, and PDFium doubles its work with each level of drawings within drawings. A few
kilobytes can so take minutes or gigabytes, and neither library can be stopped half way.
"""

import os
import resource
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import closing, suppress

# PDFium keeps all that it has parsed until the file is closed.
PAGES_AN_OPENING = 200


def html_is_parsed_within(html: str, seconds: float, memory: int) -> bool:
    return _rehearse("html", html.encode(errors="replace"), seconds, memory) is None


def first_pdf_page_past(path: os.PathLike[str], seconds: float, memory: int) -> int | None:
    """`seconds` is for each page."""
    return _rehearse("pdf", os.fsencode(path), seconds, memory)


def _rehearse(kind: str, given: bytes, seconds: float, memory: int) -> int | None:
    command = [sys.executable, "-P", __file__, kind, str(seconds), str(memory)]
    # In a session of its own, so that Ctrl-C is not taken for a fault in the file.
    done = subprocess.run(command, input=given, capture_output=True, start_new_session=True, check=False)
    if done.returncode < 0:
        return len(done.stdout)
    done.check_returncode()
    return None


def _html_pages(html: bytes) -> Iterator[None]:
    from selectolax.lexbor import LexborHTMLParser, SelectolaxError

    text = html.decode()
    yield
    try:
        LexborHTMLParser(text)
    except (SelectolaxError, MemoryError):
        os.abort()


def _pdf_pages(path: bytes) -> Iterator[None]:
    from pypdfium2 import PdfDocument, PdfiumError  # type: ignore[import-untyped]

    with closing(PdfDocument(os.fsdecode(path))) as document:
        count = len(document)
    for start in range(0, count, PAGES_AN_OPENING):
        with closing(PdfDocument(os.fsdecode(path))) as document:
            for index in range(count)[start : start + PAGES_AN_OPENING]:
                yield
                with suppress(PdfiumError), closing(document[index]) as page:
                    page.get_textpage()


def _main(kind: str, seconds: str, memory: str) -> None:
    """Writes a byte as each page begins, and dies of a signal if it passes a limit."""
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    # This fails if a lower limit is in force already.
    with suppress(ValueError):
        resource.setrlimit(resource.RLIMIT_DATA, (int(memory), int(memory)))
    for _ in {"html": _html_pages, "pdf": _pdf_pages}[kind](sys.stdin.buffer.read()):
        os.write(sys.stdout.fileno(), b".")
        signal.setitimer(signal.ITIMER_VIRTUAL, float(seconds))
    os._exit(0)


if __name__ == "__main__":
    _main(*sys.argv[1:])
