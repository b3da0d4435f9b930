"""Words of the trade that mean the same thing. Each line is one meaning. A new phrase needs a reindex."""

from collections.abc import Sequence
from functools import cache
from itertools import pairwise

from procedures.search.terms import stem, terms, words

_SAME_MEANING = """
ground, earth
inoperative, not working, does not work, does not run, will not run, not running, does not operate, inop, dead
always on, stays on, stuck on, runs constantly, runs all the time, will not turn off
overheating, runs hot, running hot, too hot
ac, air conditioning, air conditioner, aircon, air con
coolant, antifreeze, anti freeze
torque, tightening, tighten
capacity, how much, volume, quantity
water pump, coolant pump
thermostat, tstat, stat
radiator, rad
surge tank, expansion tank, overflow tank, overflow bottle, header tank, reservoir, degas bottle
radiator cap, pressure cap
ecm, pcm, ecu, engine control module, powertrain control module
ect, engine coolant temperature, coolant temperature
temperature, temp
dtc, trouble code, fault code
mil, check engine light, cel, malfunction indicator
scan tool, scanner, code reader
connector, plug
harness, loom
test lamp, test light
multimeter, dmm, dvom
air bag, airbag, srs
keyless, kos, smart key, intelligent key
blower, heater fan
refrigerant, freon
alternator, generator
transmission, gearbox, transaxle, tranny
oxygen sensor, o2 sensor, lambda sensor, ho2s
egr, exhaust gas recirculation
serpentine belt, drive belt, accessory belt, fan belt
hood, bonnet
trunk, boot lid
windshield, windscreen
fender, wing
tire, tyre
rotor, brake disc
sway bar, stabilizer bar, anti roll bar
muffler, silencer
gasoline, petrol
wrench, spanner
gauge, gage
drain cock, petcock, drain plug
replace, change, renew, swap
refill, fill, top up
4wd, four wheel drive, 4x4
"""
LONGEST_PHRASE = 4


def as_term(stems: Sequence[str]) -> str:
    """A trade phrase is one term, "+water+pump", so that the index finds it without reading any text."""
    return stems[0] if len(stems) == 1 else "+" + "+".join(stems)


@cache
def synonyms() -> dict[str, list[str]]:
    """For each term, the others that mean the same."""
    meanings = [
        [as_term([stem(word) for word in words(phrase)]) for phrase in line.split(",")]
        for line in _SAME_MEANING.strip().splitlines()
    ]
    return {term: [other for other in same if other != term] for same in meanings for term in same}


@cache
def _phrase_openings() -> set[tuple[str, ...]]:
    return {tuple(term.split("+")[1:3]) for term in synonyms()}


def phrases_at(stems: Sequence[str], start: int) -> list[str]:
    """The trade phrases that begin there, longest first."""
    longest = min(LONGEST_PHRASE, len(stems) - start)
    spans = (as_term(stems[start : start + length]) for length in range(longest, 1, -1))
    return [span for span in spans if span in synonyms()]


def term_line(text: str) -> str:
    """Terms and trade phrases, each with a space on both sides, so that `in` finds whole ones."""
    stems, openings = terms(text), _phrase_openings()
    starts = (start for start, pair in enumerate(pairwise(stems)) if pair in openings)
    return f" {' '.join([*stems, *(phrase for start in starts for phrase in phrases_at(stems, start))])} "


def word_count(line: str) -> int:
    """Of a `term_line`, whose phrases only repeat its words."""
    return line.count(" ") - line.count(" +") - 1
