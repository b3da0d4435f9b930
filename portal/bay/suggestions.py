"""Which of a car's procedures fit a symptom."""

from procedures.models import Procedure, SearchEntry, VehicleModel
from procedures.search.query import MOST_WORDS, interpret
from procedures.search.ranking import best_entries
from procedures.search.terms import terms, words

# Words that any concern may hold, and that say nothing about which tree fits.
_IDLE_WORDS = {
    "no",
    "on",
    "at",
    "it",
    "as",
    "when",
    "with",
    "from",
    "says",
    "customer",
    "car",
    "vehicle",
    "check",
    "code",
}
LONGEST_CONCERN = 3 * MOST_WORDS


def matching_procedures(vehicle: VehicleModel, symptom: str) -> list[Procedure]:
    """Best first. A concern is a sentence, so unlike in search, any of its words may match."""
    typed = words(symptom)[:LONGEST_CONCERN]
    pieces = (typed[start : start + MOST_WORDS] for start in range(0, len(typed), MOST_WORDS))
    wanted = [
        one
        for piece in pieces
        for one in interpret(piece)[0]
        if not any((word,) in one.phrases for word in _IDLE_WORDS)
    ]
    if not wanted:
        return []
    entries = SearchEntry.objects.filter(manual__in=vehicle.manuals.all(), kind=SearchEntry.Kind.PROCEDURE)
    candidates = best_entries(entries.exclude(procedure__kind=Procedure.Kind.PAGE), [[one] for one in wanted])
    weights = {entry: [one.weight_in(terms(entry.headings)) for one in wanted] for entry in candidates}
    # A word that most of the trees share, such as "fan", counts for less than one that few have.
    sharing = [sum(bool(row[index]) for row in weights.values()) for index in range(len(wanted))]
    scores = {
        entry: sum(weight / count**0.5 for weight, count in zip(row, sharing, strict=True) if weight)
        * (1.2 if entry.procedure.kind == Procedure.Kind.DIAGNOSIS else 1)
        for entry, row in weights.items()
    }
    best = max(scores.values(), default=0)
    return [entry.procedure for entry in sorted(scores, key=lambda one: -scores[one]) if scores[entry] > 0.4 * best]
