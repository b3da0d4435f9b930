"""What a person typed, as the things they may have meant."""

from dataclasses import dataclass, field
from difflib import SequenceMatcher

from django.utils.functional import cached_property

from procedures.core.codes import find_codes
from procedures.search.keys import Place, any_of, keys
from procedures.search.synonyms import phrases_at, synonyms
from procedures.search.terms import is_identifier, stem
from procedures.sql import fetch_all

MOST_WORDS = 10
SYNONYM, COMPLETION, CORRECTION = 0.9, 0.7, 0.7
_FILLERS = {"a", "an", "the", "of", "to", "for", "is", "are", "in", "and", "my", "i", "do", "does", "how", "what"}
_FILLERS |= {"spec", "specs", "setting", "settings"}

# For each word: whether the library has it, and its commonest completions. The last word may be half typed, even if
# it is a word. The odd operators compare bytes, which is how an index finds a prefix that is not a constant.
_LOOK_UP = """
    SELECT is_known, CASE WHEN is_open OR NOT is_known THEN ARRAY(
        SELECT text FROM procedures_word WHERE text ~>=~ typed AND text ~<~ (typed || chr(1114111))
        ORDER BY uses DESC, text LIMIT 12
    ) END
    FROM unnest((SELECT %s::text[]), (SELECT %s::bool[])) WITH ORDINALITY AS asked(typed, is_open, place),
        LATERAL (SELECT count(*) > 0 AS is_known FROM procedures_word WHERE text = typed) AS known
    ORDER BY place
"""
_NEAR_SPELLINGS = """
    SELECT text, uses FROM procedures_word WHERE text %% %(word)s OR text = ANY(%(swaps)s)
    ORDER BY text = ANY(%(swaps)s) DESC, similarity(text, %(word)s) DESC, text LIMIT 40
"""


@dataclass(frozen=True)
class Wanted:
    """One thing asked for. Its own term has a weight of 1, and the others that will do have less."""

    term: str
    others: dict[str, float]
    # Codes and numbers: a page about some other one is no near miss.
    is_essential: bool = False
    # The word as typed, when the library lacks it and near spellings stand in.
    mended: str = ""
    _keys: dict[tuple[Place, ...], str] = field(default_factory=dict, compare=False, repr=False)

    @cached_property
    def weights(self) -> dict[str, float]:
        return self.others | {self.term: 1.0}

    @cached_property
    def spaced(self) -> list[tuple[str, float]]:
        """Each term as it stands in a `term_line`, heaviest first."""
        return sorted(((f" {term} ", weight) for term, weight in self.weights.items()), key=lambda pair: -pair[1])

    def weight_in(self, term_lines: str) -> float:
        for term, weight in self.spaced:
            if term in term_lines:
                return weight
        return 0

    def keys_in(self, places: tuple[Place, ...]) -> str:
        """The index's condition for any of its terms in any of the places."""
        if places not in self._keys:
            self._keys[places] = any_of(key for place in places for key in keys(place, self.weights))
        return self._keys[places]


def interpret(typed: list[str]) -> list[list[Wanted]]:
    """Two readings: with each trade phrase taken whole, and word by word. Only one, if there is no such phrase."""
    typed = typed[:MOST_WORDS]
    kept = [index for index, word in enumerate(typed) if word not in _FILLERS] or list(range(len(typed)))
    by_word = _look_up([typed[index] for index in kept])
    single = dict(zip(kept, by_word, strict=True))
    stems, by_phrase, index = list(map(stem, typed)), [], 0
    while index < len(typed):
        phrase = next(iter(phrases_at(stems, index)), "")
        if phrase:
            by_phrase.append(Wanted(phrase, dict.fromkeys(synonyms()[phrase], SYNONYM)))
        elif index in single:
            by_phrase.append(single[index])
        index += phrase.count("+") or 1
    return [by_word] if by_phrase == by_word else [by_phrase, by_word]


def _look_up(typed: list[str]) -> list[Wanted]:
    last = len(typed) - 1
    asked = [(word, place == last and len(word) > 2 and not is_identifier(word)) for place, word in enumerate(typed)]
    known = {one: wanted for one in asked if (wanted := _as_typed(one[0]))}
    if new := [one for one in asked if one not in known]:
        found = fetch_all(_LOOK_UP, [list(column) for column in zip(*new, strict=True)])
        for one, (is_known, longer) in zip(new, found, strict=True):
            known[one] = _wanted(one[0], is_known, longer or [])
    return [known[one] for one in asked]


def _as_typed(word: str) -> Wanted | None:
    """A letter, a short number or a whole code is never stretched into a longer one, so it needs no looking up."""
    is_fixed = len(word) <= (2 if word.isdigit() else 1) or find_codes(word)
    return _wanted(word, True, []) if is_fixed else None


def _wanted(word: str, is_known: bool, completions: list[str]) -> Wanted:
    term, mended = stem(word), ""
    others = dict.fromkeys(map(stem, completions), COMPLETION)
    if not (is_known or others or is_identifier(word) or term in synonyms()):
        others = dict.fromkeys(map(stem, _corrections(word)), CORRECTION)
        mended = word if others and term not in others else ""
    return Wanted(term, others | dict.fromkeys(synonyms().get(term, ()), SYNONYM), is_identifier(word), mended)


def _corrections(word: str) -> list[str]:
    if len(word) < 4:
        return []
    # Two swapped letters ruin most of a short word's trigrams.
    swaps = [word[:at] + word[at + 1] + word[at] + word[at + 2 :] for at in range(len(word) - 1)]
    uses = {text: count for text, count in fetch_all(_NEAR_SPELLINGS, {"word": word, "swaps": swaps}) if text.isalpha()}
    likeness = {text: 1.0 if text in swaps else SequenceMatcher(None, word, text).ratio() for text in uses}
    enough = max(0.78, max(likeness.values(), default=0) - 0.05)
    return sorted((text for text in uses if likeness[text] >= enough), key=lambda text: -uses[text])[:3]
