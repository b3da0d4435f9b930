"""Words of the trade that mean the same thing. Each line is one meaning."""

from functools import cache

from procedures.search.terms import stem, words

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

Phrase = tuple[str, ...]


@cache
def synonyms() -> dict[Phrase, list[Phrase]]:
    """For each phrase, as stems, the others that mean the same."""
    meanings = [
        [tuple(map(stem, words(phrase))) for phrase in line.split(",")] for line in _SAME_MEANING.strip().splitlines()
    ]
    return {phrase: [other for other in same if other != phrase] for same in meanings for phrase in same}
