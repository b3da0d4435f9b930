import contextlib
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from procedures.core.scans import LONGEST_SCAN, BadScan, read_codes, read_freeze_frame, read_typed_codes


@pytest.mark.parametrize(
    ("text", "codes"),
    [
        ("p00b7, P0597 and u0100:00", "P00B7 P0597 U0100"),
        ("===PCM DTC P0480:00-28===\nCode: P0480 - Fan 1", "P0480"),
        ("P2181 00 [032] - Performance", "P2181"),
        ("PO598 and POOB7, but not COCOA or P0000", "P0598 P00B7"),
        ("P048013 Fan\nB100011 Lamp\nP0131-O2 sensor\nP0300-1st trip", "P0480 B1000 P0131 P0300"),
        ("P0597-P0599", "P0597 P0599"),
        ("\ufeffＰ０４８０\u00a0\x1b[31mU0100\x1b[0m", "P0480 U0100"),
        ("VIN: 1G1RC1234HP012345 Part no: P0123 25380-C1000 B1010-4BA0A, bin C100245", ""),
        ("Odometer\n431234\n4312\n47 12", ""),
    ],
)
def test_codes_in_a_report(text, codes):
    assert read_codes(text) == codes.split()


@pytest.mark.parametrize(
    ("text", "codes"),
    [
        ("43 02 00 B7 05 97", "P00B7 P0597"),
        ("43 00 B7 05 97 00 00", "P00B7 P0597"),
        ("4300\n4300", ""),
        ("43 00 43 00", ""),
        ("43 01 33 00 00 00 00", "P0133"),
        (">03\rSEARCHING...\r43010480\r\r>07\r47 01 C1 00\r\r>0A\r4a 02 41 23 92 34\r>", "P0480 U0100 C0123 B1234"),
        (">03\nNO DATA\n>0105\n41 05 7B", ""),
        ("00A\n0: 43 04 01 17 01 18\n1: 04 80 21 81 55 55 55", "P0117 P0118 P0480 P2181"),
        ("014\n0: 49 02 01 31 47 31\n1: 43 01 33 53 35 34 48\n2: 55 30 30 30 30 30 31", ""),
        ("7E8 04 43 01 04 80 AA AA AA\n7E9 02 43 00", "P0480"),
        ("7E806430200B70597", "P00B7 P0597"),
        ("18 DA F1 10 04 43 01 04 80", "P0480"),
        ("7E8 10 08 43 03 01 17 01 18\n7E9 04 43 01 07 00\n7E8 21 04 80 00 00 00 00 00", "P0117 P0118 P0480 P0700"),
        ("48 6B 10 43 01 33 04 80 00 00 C4\n87 F1 11 43 01 17 00 00 00 00 E4", "P0133 P0480 P0117"),
        ("U0100\n43 01 04 80\nP0117", "U0100 P0480 P0117"),
    ],
)
def test_codes_in_raw_replies(text, codes):
    assert read_codes(text) == codes.split()


@pytest.mark.parametrize("text", ["0: 43 04 01 17 01 18", "43 03 01 17", "0: 43 03 01 17 01 18\n2: 04 80 00"])
def test_a_damaged_reply_is_refused_rather_than_half_read(text):
    with pytest.raises(BadScan, match="reply"):
        read_codes(text)


@given(st.lists(st.integers(1, 0x3FFF), min_size=3, max_size=70, unique=True))
def test_a_reply_of_any_length_is_put_back_together(numbers):
    data = bytes([0x43, len(numbers)]) + b"".join(number.to_bytes(2) for number in numbers)
    frames = [data[:6], *(data[at : at + 7].ljust(7, b"\x55") for at in range(6, len(data), 7))]
    text = "\r".join(f"{index % 16:X}: {frame.hex(' ')}" for index, frame in enumerate(frames))
    assert read_codes(text) == [f"P{number:04X}" for number in numbers]


def test_typed_codes_take_a_makers_own_and_name_what_is_no_code():
    assert read_typed_codes("po598, 03; P 0480 and u0100:00\n12-1 P0480.") == ["P0598", "03", "P0480", "U0100", "12-1"]
    for entry in ("P048", "FAN", "P04800", "P0597-P0599"):
        with pytest.raises(BadScan, match=entry):
            read_typed_codes(f"P0117 {entry}")


@pytest.mark.parametrize(
    "text",
    [
        "Coolant temp: 88 °C\nEngine speed = 1,800 rpm",
        "Coolant temp\t88\t°C\r\nEngine speed\t1,800 rpm",
        'Name,Value,Unit\nCoolant temp,88,°C\n"Engine speed","1,800","rpm"',
        "Coolant temp;°C;88\nEngine speed;rpm;1,800",
        "05   Coolant temp      88   °C\n0C   Engine speed   1,800   rpm",
        "Coolant temp ........ 88 °C\n| Engine speed | 1,800 rpm |",
        'PID,Name,Min,Value,Unit\n05,Coolant temp,-40,88,°C\n12,Engine speed,0,"1,800",rpm',
        "DTC;Coolant temp;Engine speed\nP0480;88 °C;1,800 rpm",
        "Coolant temp 88 °C\nEngine speed 1,800 rpm",
        "Coolant temp\tEngine speed\n88 °C\t1,800 rpm",
        "Odometer: 5 km\nFreeze frame\nDTC: P0480\nCoolant temp: 88 °C\nEngine speed: 1,800 rpm\nLive data\nIAT: 9 °C",
    ],
)
def test_a_freeze_frame_in_the_usual_layouts(text):
    assert read_freeze_frame(text) == [("Coolant temp", "88 °C"), ("Engine speed", "1,800 rpm")]


def test_a_freeze_frame_keeps_signs_and_states_and_leaves_out_the_rest():
    text = "VIN: 1G1RA6S54HU000001\nDate: 2025\nP0480: 2\n- IAT: -7 °C\nFuel system: Closed loop\nMAF: 3,5 g/s\n0: 43"
    assert read_freeze_frame(text) == [("IAT", "-7 °C"), ("Fuel system", "Closed loop"), ("MAF", "3,5 g/s")]


@pytest.mark.parametrize("read", [read_codes, read_typed_codes, read_freeze_frame])
def test_a_scan_over_the_limit_is_refused(read):
    with pytest.raises(BadScan, match="at most"):
        read("x" * (LONGEST_SCAN + 1))


@pytest.mark.parametrize("piece", ["43 ", "4300", "P0480-", ">", " ", "1", "a:", "RX ", "1,\n", "freeze frame: "])
def test_the_longest_scan_of_one_repeated_piece_is_quick(piece):
    started = time.process_time()
    for read in (read_codes, read_typed_codes, read_freeze_frame):
        # A piece that ends its line makes the same scan at either width.
        for width in (LONGEST_SCAN,) if "\n" in piece else (3990, LONGEST_SCAN):
            line = piece * (width // len(piece) - 1)
            with contextlib.suppress(BadScan):
                read("\n".join([line] * (LONGEST_SCAN // width)))
    assert time.process_time() - started < 10


PIECES = [*'\n\r\t :;,>"|-.0', "43", "47 ", "00", "02 ", "7E8", "10", "21", "0:", "P0480", "48 6B 10 ", "°C", "ECT"]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=16).map("".join))
def test_any_text_is_read_or_refused(text):
    assert all(name and value for name, value in read_freeze_frame(text))
    with contextlib.suppress(BadScan):
        codes = read_codes(text)
        assert read_typed_codes(" ".join(codes)) == codes
    with contextlib.suppress(BadScan):
        assert all(read_typed_codes(text))


def test_a_freeze_frame_keeps_clock_times_and_temperatures_without_a_degree_sign():
    text = "Time: 10:22:01\nEngine run time: 00:02:15\nIntake Air Temp 68 F"
    assert read_freeze_frame(text) == [("Engine run time", "00:02:15"), ("Intake Air Temp", "68 F")]
