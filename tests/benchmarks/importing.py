"""Time and memory of imports, each as a whole process: python -m tests.benchmarks.importing [MANUAL.pdf]

With a PDF, it compares `baybook inspect` with bare text extraction. Without, it imports generated PDFs and zips at
two sizes, to show that time grows in proportion and memory stays under the limit.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.procedures.extract.making import pdf, png, zipped
from tests.procedures.extract.samples import PAGES

MOST_TIMES_BARE = 4
MOST_MEGABYTES = 1_000
# How much longer a page may take in the large file than in the small one.
MOST_SLOWING = 1.5

INSPECT = [str(Path(sys.executable).with_name("baybook")), "inspect", "--json"]
BARE = """
import sys, pypdfium2
for page in pypdfium2.PdfDocument(sys.argv[1]):
    page.get_textpage().get_text_range()
"""
IMPORT = """
import pathlib, sys
from procedures.extract.manuals import read_manual
from procedures.extract.results import Hooks
manual = read_manual(pathlib.Path(sys.argv[1]), "manual", Hooks(keep_picture=lambda data, suffix: "figure" + suffix))
assert len(manual.procedures) == int(sys.argv[2]), len(manual.procedures)
"""
PROSE = "Unit {n} sends a request along the wire whenever the switch closes, and the relay then feeds the mo-"


def measure(*command):
    """Seconds of processor time, and peak megabytes."""
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command[0]} failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def printed_page(n):
    lines = [f"WW-{2 * n % 9_000 + 2}", "< DIAGNOSIS >", f"WIPER UNIT {n}"]
    lines += [PROSE.format(n=n), "tor until the arm reaches its stop at no more than 80°C (176°F)."] * 6
    for step in range(1, 6):
        lines += [f"{step}. CHECK THE FEED AT PIN {step}", "1. Unplug the motor and turn the key to its second click."]
        lines += [f"2. Check voltage between pin {step} and ground.", "Is the reading normal?"]
        lines += [f"YES >> GO TO {step + 1}." if step < 5 else "YES >> INSPECTION END", "NO >> Repair the feed."]
    return [*lines, (300, None)]


def linked_page(n):
    prose = f"<br>{PROSE.format(n=n)}tor. Refer to Relay Check  (<a href='{n // 2}.html'>Testing</a>) ." * 20
    page = PAGES[n % len(PAGES)].replace("<h1>", f"<h1>Unit {n} ")
    return page.replace(
        "</div><div class=footer>", f"<br><b>Description</b>{prose}<img src='../images/{n}.png'></div><div>"
    )


def make_pdf(count):
    return pdf([printed_page(n) for n in range(count)])


def make_zip(count):
    picture = png()
    return zipped(
        {f"pages/{n}.html": linked_page(n) for n in range(count)} | {f"images/{n}.png": picture for n in range(count)}
    )


def compare_with_bare(path):
    runs = [(measure(sys.executable, "-c", BARE, path)[0], measure(*INSPECT, path)[0]) for _ in range(3)]
    bare, inspect = map(min, zip(*runs, strict=True))
    print(f"bare text {bare:.2f} s, inspect {inspect:.2f} s: {inspect / bare:.1f} times")
    return inspect <= MOST_TIMES_BARE * bare


def scales(kind, make, count):
    rates = []
    for pages in (count // 4, count):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "manual")
            path.write_bytes(make(pages))
            seconds, megabytes = measure(sys.executable, "-c", IMPORT, path, str(pages))
        rates.append(seconds / pages)
        print(f"{kind}, {pages:,} pages: {seconds:.1f} s, {1000 * rates[-1]:.1f} ms a page, {megabytes:.0f} MB")
    return megabytes < MOST_MEGABYTES and rates[1] < MOST_SLOWING * rates[0]


if __name__ == "__main__":
    if sys.argv[1:]:
        results = [compare_with_bare(sys.argv[1])]
    else:
        results = [scales("PDF", make_pdf, 4_000), scales("zip", make_zip, 20_000)]
    sys.exit(0 if all(results) else "A target was missed.")
