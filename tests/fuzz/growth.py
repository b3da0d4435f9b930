"""Look for time that grows faster than the input, by making long runs of one piece of a seed. See docs/fuzzing.md."""

import argparse
import random
import sys
import time
from pathlib import Path

from tests.fuzz.caps import TooSlow, cap_memory, place_of, processor_seconds
from tests.fuzz.mutations import ODD, PIECE
from tests.fuzz.seeds import SEEDS
from tests.fuzz.targets import TARGETS

SIZES = (1_500, 6_000, 24_000, 96_000)
# Four times the text may take this many times as long. Sixteen would be quadratic.
MOST_GROWTH = 7
# Below this a time is mostly noise, and a longer run is tried.
TELLING_SECONDS = 0.02
SECONDS_AN_INPUT = 2


def with_a_run(seed, chance):
    """The text before the run, the piece to repeat, and the text after."""
    lines = seed.splitlines(keepends=True)
    pieces = lines if chance.random() < 0.3 else PIECE.findall(seed)
    start = chance.randrange(len(pieces))
    end = start + chance.choice((1, 1, 2, 3))
    piece = chance.choice(ODD) if chance.random() < 0.15 else "".join(pieces[start:end])
    return "".join(pieces[:start]), piece, "".join(pieces[start:])


def seconds_for(target, text):
    started = time.process_time()
    with processor_seconds(SECONDS_AN_INPUT):
        target(text)
    return time.process_time() - started


def fault_in(target, before, piece, after):
    """The fault's name and the text that shows it, if there is one. Growth counts if the longest run still has it."""
    previous = 0.001
    for size in SIZES:
        text = before + piece * (size // len(piece) + 1) + after
        try:
            seconds = seconds_for(target, text)
        except (Exception, TooSlow) as error:
            return place_of(error), text
        if size > SIZES[0] and seconds > TELLING_SECONDS and seconds < MOST_GROWTH * previous:
            return None
        previous = seconds
    return ("growth", text) if seconds > 10 * TELLING_SECONDS else None


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.fuzz.growth", description=__doc__)
    parser.add_argument("--seconds", type=int, default=30, help="processor time for each target")
    parser.add_argument("--folder", type=Path, default=Path("build/fuzz"), help="for the faults")
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    cap_memory()
    chance, faults = random.Random(), 0
    for name, target in TARGETS.items():
        end, runs = time.process_time() + arguments.seconds, 0
        while time.process_time() < end:
            runs += 1
            before, piece, after = with_a_run(chance.choice(SEEDS[name]), chance)
            if fault := fault_in(target, before, piece, after):
                faults += 1
                path = arguments.folder / f"{name}-{fault[0]}-run-{faults}.txt"
                path.write_bytes(fault[1].encode())
                print(f"  {path}: {piece[:60]!r} after {before[-30:]!r}", flush=True)
        print(f"{name}: {runs:,} runs in {arguments.seconds} s", flush=True)
    return faults > 0


if __name__ == "__main__":
    sys.exit(main())
