import pytest
from hypothesis import given
from hypothesis import strategies as st

from procedures.core.applicability import FEATURES, match, read_list

YES, NO, UNKNOWN = "applies", "does-not-apply", "unknown"
BLANK = dict.fromkeys(FEATURES, "")
SPELLINGS = [
    "3.6L",
    "3.6 L V6",
    "V6-3.6L",
    "3,6 litre",
    "3.6",
    "3.6l v-6",
    "3564 cc",
    "V6 3.6-Liter",
    "３．６Ｌ",
    "3.6V6",
]


def verdict(feature, listed, value):
    return match({feature: listed}, BLANK | {feature: value}).verdict


@pytest.mark.parametrize("listed", SPELLINGS)
def test_an_engine_is_the_same_however_it_is_typed(listed):
    assert {verdict("engine", listed, value) for value in SPELLINGS} == {YES}
    assert {verdict("engine", listed, value) for value in ("4.6L", "V8-4.6L", "3.7 V6", "2792cc")} == {NO}


@pytest.mark.parametrize(
    ("feature", "listed", "value", "expected"),
    [
        ("engine", "3.6L V6, 4.6L V8", "4.6", YES),
        ("engine", "3.6,4.6", "4.6", YES),
        ("engine", "3.6L/4.6L", "4.6", YES),
        ("engine", "3.6L or 4.6L", "2.8", NO),
        ("engine", "3.6L", "V6", UNKNOWN),
        ("engine", "3.6L V6", "V8", NO),
        ("engine", "3.6L", "3.6 or 4.6", UNKNOWN),
        ("engine", "3.6L", "3.6?", UNKNOWN),
        ("engine", "V6", "6 cyl", UNKNOWN),
        ("engine", "4-cylinder", "L4-1.8L", YES),
        ("engine", "5.0L", "4942 cc", UNKNOWN),
        ("engine", "2.0L diesel", "2.0", UNKNOWN),
        ("engine", "2.0L diesel", "2L petrol", NO),
        ("engine", "2.0 turbo", "2.0T", YES),
        ("engine", "2.0 turbo", "2.0 non-turbo", NO),
        ("engine", "2.0 TDI", "2.0 TSI", UNKNOWN),
        ("engine", "1.8L 1ZZ-FE", "1zzfe", YES),
        ("engine", "1ZZ-FE", "1ZZ FE", YES),
        ("engine", "1.8L 1ZZ-FE", "1.8", UNKNOWN),
        ("engine", "1.8L 1ZZ-FE", "1.8L 2ZZ-GE", NO),
        ("engine", "SR20DE", "SR20DET", UNKNOWN),
        ("engine", "QR20DE", "2.0 16V 140hp", UNKNOWN),
        ("engine", "3.6L", "V6-3.6L (LY7)", YES),
        ("engine", "except 4.6L", "3.6", YES),
        ("engine", "except 4.6L", "V8", UNKNOWN),
        ("gearbox", "CVT", "Automatic (CVT)", YES),
        ("gearbox", "CVT", "automatic", UNKNOWN),
        ("gearbox", "automatic", "CVT", UNKNOWN),
        ("gearbox", "CVT", "5MT", NO),
        ("gearbox", "A/T", "6-speed auto", YES),
        ("gearbox", "A/T, M/T", "stick shift", YES),
        ("gearbox", "5-speed manual", "6 spd M/T", NO),
        ("gearbox", "5-speed manual", "manual", UNKNOWN),
        ("gearbox", "manual", "automatic with manual mode", UNKNOWN),
        ("market", "USA", "the U.S. market", YES),
        ("market", "North America", "canada", YES),
        ("market", "Canada", "North America", UNKNOWN),
        ("market", "USA/Canada", "Japan", NO),
        ("market", "Germany", "Deutschland", UNKNOWN),
        ("market", "Gulf states", "gulf States", YES),
        ("market", "except Thailand and Malaysia", "Malaysia", NO),
        ("market", "except Thailand, Malaysia", "Asia", UNKNOWN),
        ("market", "Asia except Thailand", "Japan", YES),
        ("market", "Asia except Thailand", "UK", NO),
    ],
)
def test_a_match_is_decided_only_when_it_is_certain(feature, listed, value, expected):
    assert verdict(feature, listed, value) == expected


def test_one_difference_rules_a_manual_out_and_otherwise_the_gaps_are_named():
    manual = {"engine": "3.6L", "gearbox": "CVT", "market": ""}
    assert match(manual, BLANK | {"gearbox": "manual"}).is_ruled_out
    assert match(manual, BLANK | {"engine": "3.6"}).explanation.endswith("Fill in this car's gearbox.")


def test_a_note_in_free_words_is_never_read():
    assert match(BLANK, BLANK | {"engine": "4.6L"}, "3.6L").verdict == UNKNOWN
    assert match(BLANK, BLANK).verdict == YES


@pytest.mark.parametrize("listed", ["except", ",", "V6 except", "except V6 except V8", "3.6L, V6", "5-speed, manual"])
def test_a_list_that_says_nothing_clear_is_refused(listed):
    with pytest.raises(ValueError, match="commas"):
        read_list(listed)


@given(st.sampled_from(FEATURES), st.text("0123456789.,LVvcT/- aemt\0", min_size=1, max_size=14))
def test_no_value_rules_out_a_manual_that_lists_it(feature, value):
    try:
        listed = read_list(value)
    except ValueError:
        return
    if listed == ([value.strip()], []):
        assert verdict(feature, value, value) != NO
