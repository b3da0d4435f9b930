"""What a person typed, as the things they may have meant."""

from dataclasses import dataclass
from difflib import SequenceMatcher

from django.contrib.postgres.search import TrigramSimilarity
from django.db.models import Q

from procedures.core.codes import find_codes
from procedures.models import Word
from procedures.search.synonyms import LONGEST_PHRASE, Phrase, synonyms
from procedures.search.terms import is_identifier, stem

MOST_WORDS = 10
SYNONYM, COMPLETION, CORRECTION = 0.9, 0.7, 0.7
_FILLERS = {"a", "an", "the", "of", "to", "for", "is", "are", "in", "and", "my", "i", "do", "does", "how", "what"}
_FILLERS |= {"spec", "specs", "setting", "settings"}


@dataclass(frozen=True)
class Wanted:
    """One thing asked for: any of its phrases will do, and each has a weight of at most 1."""

    phrases: dict[Phrase, float]
    # Codes and numbers: a page about some other one is no near miss.
    is_essential: bool = False
    # The word as typed, when the library lacks it and near spellings stand in.
    mended: str = ""

    def as_tsquery(self, weights: str = "") -> str:
        suffix = f":{weights}" if weights else ""
        return "(" + " | ".join(" <-> ".join(f"'{term}'{suffix}" for term in phrase) for phrase in self.phrases) + ")"

    def weight_in(self, terms: list[str]) -> float:
        text = f" {' '.join(terms)} "
        return max((weight for phrase, weight in self.phrases.items() if f" {' '.join(phrase)} " in text), default=0)


def interpret(typed: list[str]) -> list[list[Wanted]]:
    """Two readings: word by word, and with each trade phrase taken whole. They differ only if there is one."""
    typed = typed[:MOST_WORDS]
    known = set(Word.objects.filter(text__in=typed).values_list("text", flat=True))
    kept = [index for index, word in enumerate(typed) if word not in _FILLERS] or list(range(len(typed)))
    single = {index: _wanted(typed[index], typed[index] in known, index == kept[-1]) for index in kept}
    stems, by_phrase, index = tuple(map(stem, typed)), [], 0
    while index < len(typed):
        spans = (stems[index : index + length] for length in range(LONGEST_PHRASE, 1, -1))
        if phrase := next((span for span in spans if len(span) > 1 and span in synonyms()), None):
            by_phrase.append(Wanted({phrase: 1.0} | dict.fromkeys(synonyms()[phrase], SYNONYM)))
        elif index in single:
            by_phrase.append(single[index])
        index += len(phrase) if phrase else 1
    by_word = list(single.values())
    return [by_word] if by_phrase == by_word else [by_phrase, by_word]


def _wanted(word: str, is_known: bool, is_last: bool) -> Wanted:
    phrases: dict[Phrase, float] = {}
    # The last word may be half typed. A whole code or a short number is never stretched into a longer one.
    is_whole = bool(find_codes(word)) or (word.isdigit() and len(word) < 3)
    if not is_whole and (not is_known or (is_last and len(word) > 2 and not is_identifier(word))):
        phrases = {(stem(longer),): COMPLETION for longer in _completions(word)}
    mended = ""
    if not (is_known or phrases or is_identifier(word) or (stem(word),) in synonyms()):
        phrases = {(stem(near),): CORRECTION for near in _corrections(word)}
        mended = word if phrases and (stem(word),) not in phrases else ""
    phrases |= dict.fromkeys(synonyms().get((stem(word),), ()), SYNONYM)
    return Wanted(phrases | {(stem(word),): 1.0}, is_identifier(word), mended)


def _completions(prefix: str) -> list[str]:
    longer = Word.objects.filter(text__startswith=prefix).order_by("-uses", "text")
    return list(longer.values_list("text", flat=True)[:12]) if len(prefix) > 1 else []


def _corrections(word: str) -> list[str]:
    if len(word) < 4:
        return []
    # Two swapped letters ruin most of a short word's trigrams.
    swaps = [word[:at] + word[at + 1] + word[at] + word[at + 2 :] for at in range(len(word) - 1)]
    near = Word.objects.filter(Q(text__trigram_similar=word) | Q(text__in=swaps))
    found = near.order_by(TrigramSimilarity("text", word).desc()).values_list("text", "uses")[:40]
    likeness = {text: 1.0 if text in swaps else SequenceMatcher(None, word, text).ratio() for text, _ in found}
    best = max(likeness.values(), default=0)
    close = [(uses, text) for text, uses in found if likeness[text] >= max(0.78, best - 0.05) and text.isalpha()]
    return [text for _, text in sorted(close, reverse=True)[:3]]
