"""A limit together with the words that state it."""

import re
from dataclasses import dataclass
from itertools import product

from procedures.core.measures.limits import HIGHER, LONGEST_LIMIT, LOWER, Limit, read_limit
from procedures.core.measures.numbers import NUMBER, read_number
from procedures.core.measures.quantities import Quantity, agree, find_quantities
from procedures.core.readings.typed import Reading

_PART_OF_THE_LIMIT = re.compile(
    rf"\([^()]*\d[^()]*\)|\b(?:or|and) (?:{LOWER}|{HIGHER}|equal)\b|\bbetween\b[^,]*?\band\b", re.I
)
_SECOND_CONDITION = re.compile(r"\b(?:and|or|but|unless|while|when|within|for|after|during)\b.*", re.I)
_ALTERNATIVE = re.compile(r"^.*?\w(?=,? (?:and|or|but)\b)", re.I)
_OPEN_CIRCUIT = re.compile(r"(?:if )?(?:o\.?l\.?|open(?: circuit)?(?: \(ol\))?)", re.I)
_RANGE = re.compile(rf"((?>{NUMBER})) ?(?:[-–—~]|to) ?({NUMBER}) ?[^\d.]*")


@dataclass(frozen=True)
class StatedLimit:
    words: str
    limit: Limit

    def holds(self, reading: Reading) -> bool:
        limit = self._as_printed_for(reading)
        return reading.in_base(difference=limit.is_difference) in limit

    def _as_printed_for(self, reading: Reading) -> Limit:
        """249 °F is under 121 °C, yet it meets "121 °C (249 °F) or more": the maker's own conversion counts."""
        quantities = find_quantities(self.words)
        for main, other in product(quantities[:1], quantities[1:]):
            if other.unit == reading.unit and agree(main, other, difference=self.limit.is_difference):
                converted = self.words[: main.start] + other.printed + self.words[main.end :]
                return read_limit(converted, difference=self.limit.is_difference) or self.limit
        return self.limit

    @property
    def second_condition(self) -> str:
        """What the words ask for besides the limit, such as "or stuck"."""
        first = next(iter(find_quantities(self.words)), None)
        before, after = (self.words[: first.start], self.words[first.end :]) if first else ("", self.words)
        found = _SECOND_CONDITION.search(_PART_OF_THE_LIMIT.sub("", after))
        found = found or _ALTERNATIVE.search(_PART_OF_THE_LIMIT.sub("", before))
        return " ".join(found[0].split()).rstrip(".?") if found else ""


def stated_limit(words: str, *, difference: bool = False) -> StatedLimit | None:
    words = " ".join(words.split())
    # Clauses with semicolons are cases, such as one for a cold engine and one for a hot.
    if len(words) > LONGEST_LIMIT or ";" in re.sub(r"\([^()]*\)", "", words) or backward_ranges(words):
        return None
    if _OPEN_CIRCUIT.fullmatch(words):
        words = "infinite resistance"
    limit = read_limit(words, difference=difference)
    return StatedLimit(words, limit) if limit else None


def backward_ranges(words: str) -> list[Quantity]:
    """ "0.7 to 0.09 V" is a misprint, and nobody can say of which value."""
    ranges = ((quantity, _RANGE.fullmatch(quantity.printed)) for quantity in find_quantities(words))
    return [one for one, ends in ranges if ends and (read_number(ends[1]) or 0) > (read_number(ends[2]) or 0)]
