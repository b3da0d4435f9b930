import pytest
from hypothesis import given
from hypothesis import strategies as st

from procedures.core.format.document import Notice, Step, Text
from procedures.core.measures.timing import LONGEST_WAIT, MOST_REPEATS, Wait, repeats, waits


def saying(text, title=""):
    return Step("1", title, (Text(text),))


@pytest.mark.parametrize(
    ("text", "seconds"),
    [
        ("Wait 10 seconds.", [10]),
        ("Let the engine idle for 5 to 10 min. Stop it and wait at least one hour.", [600, 3600]),
        ("Hold 2,000 - 3,000 rpm for two minutes, then pause\n30 s.", [120, 30]),
        ("Allow up to 2 minutes for the modules to sleep.", [120]),
        ("Key off for 90 seconds, then unplug the sensor.", [90]),
        ("Run the pump for 1 minute 30 seconds, and let it stand half an hour.", [90, 1800]),
        ("After 5 minutes, read the gauge.", [300]),
        ("Within 10 seconds, press both buttons for 3 seconds.", [3]),
        ("The pump runs for 2 seconds. It can take 4 minutes to cool.", []),
        ("Do not crank the engine for more than 15 seconds. Crank for 10 seconds or less.", []),
        ("Check the level every 5 minutes. Fit the second clamp. Pour less than 2 L a minute.", []),
        ("| Wait 5 s | Long |\n|---|---|", []),
    ],
)
def test_only_ordered_durations_are_waits(text, seconds):
    assert [wait.seconds for wait in waits(saying(text))] == seconds


def test_a_wait_in_both_title_and_body_is_one_and_a_doubt_orders_none():
    assert waits(saying("Keep it running for 2 min.", "Run the pump for 2 minutes")) == [Wait(120, "2 min")]
    assert waits(Step("1", blocks=(Notice("doubt", "Wait 5 minutes, perhaps."),))) == []


@pytest.mark.parametrize(
    ("text", "count"),
    [
        *[("Repeat steps 24-30, three times.", 3), ("Repeat steps 4 to 6 twice.", 2), ("Pump the pedal 3-5 times.", 5)],
        *[("Do it two more times.", 2), ("Repeat steps 17 and 18.", None), ("The lamp blinks three times.", None)],
        *[("Check that it clicks twice.", None), ("Press A twice, then press B 3 times.", None)],
    ],
)
def test_a_count_of_repeats(text, count):
    assert repeats(saying(text)) == count


PIECES = [*"0159.,- \n", "Wait ", "Repeat ", "for ", "half an ", "a ", "hour", "s", "ſ", " minutes", "two", " times"]


@given(st.lists(st.sampled_from(PIECES), max_size=10).map("".join))
def test_any_words_give_sane_waits_and_counts(text):
    assert all(0 < wait.seconds <= LONGEST_WAIT for wait in waits(saying(text, text)))
    assert 0 < (repeats(saying(text)) or 1) <= MOST_REPEATS
