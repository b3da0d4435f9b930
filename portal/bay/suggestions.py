"""Which of a car's procedures fit a symptom."""

from procedures.core.codes import find_codes
from procedures.models import Procedure, SearchEntry, VehicleModel
from procedures.search.query import MOST_WORDS, Wanted, interpret
from procedures.search.ranking import best_entries
from procedures.search.terms import stem, terms, words

# Words that any concern may hold, and that say nothing about which tree fits.
_IDLE_WORDS = set(map(stem, words("no on at it as when with from says customer car vehicle check code")))
# These say how a thing fails, and not which thing: a radio that does not work is no reason to offer the fan.
_VAGUE_WORDS = set(map(stem, words("not does will inoperative work run come go goes stay turn off always all time")))
LONGEST_CONCERN = 3 * MOST_WORDS
_CODE, _DIAGNOSIS, _OTHER_HEADINGS, _WORTH_OFFERING = 4, 1.2, 0.3, 0.4


def matching_procedures(vehicle: VehicleModel, symptom: str) -> list[Procedure]:
    """Best first. A concern is a sentence, so unlike in search, any of its words may match."""
    typed = words(symptom)[:LONGEST_CONCERN]
    pieces = (typed[start : start + MOST_WORDS] for start in range(0, len(typed), MOST_WORDS))
    wanted = [one for piece in pieces for one in interpret(piece)[0] if not _is_only(one, _IDLE_WORDS)]
    telling = [one for one in wanted if not _is_only(one, _IDLE_WORDS | _VAGUE_WORDS)] or wanted
    if not wanted:
        return []
    entries = SearchEntry.objects.filter(manual__in=vehicle.manuals.all(), kind=SearchEntry.Kind.PROCEDURE)
    candidates = best_entries(entries.exclude(procedure__kind=Procedure.Kind.PAGE), [[one] for one in telling])
    headings = {entry.procedure: terms(entry.headings) for entry in candidates}
    worths = [_worth(one, sum(bool(one.weight_in(found)) for found in headings.values())) for one in wanted]
    scores = {
        entry.procedure: _score(entry, wanted, worths)
        for entry in candidates
        if any(one.weight_in(headings[entry.procedure]) for one in telling)
    }
    best = max(scores.values(), default=0)
    return [found for found in sorted(scores, key=lambda one: -scores[one]) if scores[found] > _WORTH_OFFERING * best]


def _is_only(wanted: Wanted, stems: set[str]) -> bool:
    return any(set(phrase) <= stems for phrase, weight in wanted.phrases.items() if weight == 1)


def _worth(wanted: Wanted, sharing: int) -> float:
    """A word that most of the trees share, such as "fan", counts for less than one that few have."""
    is_code = any(find_codes(" ".join(phrase)) for phrase in wanted.phrases)
    return _CODE if is_code else float(max(sharing, 1) ** -0.5)


def _score(entry: SearchEntry, wanted: list[Wanted], worths: list[float]) -> float:
    """Words that meet in one title or symptom count for more than words scattered over several."""

    def fit(text: str) -> float:
        found = terms(text)
        return sum(worth * one.weight_in(found) for one, worth in zip(wanted, worths, strict=True))

    score = max(map(fit, entry.headings.splitlines())) + _OTHER_HEADINGS * fit(entry.headings)
    return score * (_DIAGNOSIS if entry.procedure.kind == Procedure.Kind.DIAGNOSIS else 1)
