"""What the library has corrected or withdrawn since a run began, and what the run had done by then."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from portal.bay.logs import RunLog
from procedures.core.engine import moves
from procedures.core.engine.corrections import Comparison, Correction, difference
from procedures.core.engine.frames import passes_in_common
from procedures.core.engine.incomplete_work import steps_not_done
from procedures.core.engine.walk import Visit
from procedures.core.format.document import Document, PlacedStep
from procedures.core.measures.specs import step_specs
from procedures.models import Revision


@dataclass(frozen=True)
class Stop:
    """Why the present step takes no answer yet. `here` is its own correction."""

    live: Revision
    is_withdrawn: bool
    here: Correction | None
    elsewhere: list[Correction]
    replacement: PlacedStep | None

    @property
    def id(self) -> str:
        """Sent back by whoever has seen it, so that a still newer correction is never passed unseen."""
        return f"{self.live.pk}{'-withdrawn' * self.is_withdrawn}"

    @property
    def corrections(self) -> list[Correction]:
        return [self.here, *self.elsewhere] if self.here else self.elsewhere

    @property
    def can_be_accepted(self) -> bool:
        return not self.is_withdrawn and (self.here is None or self.replacement is not None)

    @property
    def reason(self) -> str:
        return _why_withdrawn(self.live) if self.is_withdrawn else self.live.reason

    @property
    def fate(self) -> str:
        return _fate(self.live)

    def __str__(self) -> str:
        if self.is_withdrawn:
            return f"{self.live.document.title} has been {self.fate}: {self.reason}"
        return " ".join(f"{one.place}: {_both(one)}." for one in self.corrections)


def _is_withdrawn(revision: Revision) -> bool:
    """To a run that began before, a procedure that is held back is as good as withdrawn."""
    return revision.procedure.is_withdrawn or revision.procedure.is_held_back


def _fate(live: Revision) -> str:
    return "withdrawn" if hasattr(live, "withdrawal") else "held back"


def _why_withdrawn(live: Revision) -> str:
    return live.withdrawal.reason if hasattr(live, "withdrawal") else " ".join(live.document.held_back)


def _newer(revision: Revision) -> tuple[Revision, Comparison] | None:
    procedure = revision.procedure
    if (procedure.live_id == revision.pk and not procedure.is_withdrawn) or not (live := procedure.live):
        return None
    if _is_withdrawn(revision):
        return live, Comparison(revision.document, Document(revision.document.title))
    return live, Comparison(revision.document, live.document)


def stop_at(log: RunLog) -> Stop | None:
    """A step's own correction stops every visit to it. Any other stops the run once, wherever it stands."""
    frame, revision = log.walk.frame, log.revision_of(log.walk.frame)
    if log.walk.status != "asking" or not (newer := _newer(revision)) or not log.run.is_open:
        return None
    (live, comparison), is_withdrawn = newer, _is_withdrawn(revision)
    told = [visit for visit in log.walk.path if _acknowledges(visit.move, live, is_withdrawn)]
    is_told_here = any(visit.frame.arrived_at == frame.arrived_at for visit in told)
    here = None if is_told_here else comparison.at(frame.placed)
    elsewhere = [] if told or is_withdrawn else comparison.outside_steps
    if not (here or elsewhere or (is_withdrawn and not told)):
        return None
    return Stop(live, is_withdrawn, here, elsewhere, comparison.replacement(frame.placed) if here else None)


def _acknowledges(move: moves.Move, live: Revision, is_withdrawn: bool) -> bool:
    if isinstance(move, moves.Keep):
        return (move.source, move.is_withdrawn) == (live.pk, is_withdrawn)
    return isinstance(move, moves.Accept) and move.source == live.pk and not is_withdrawn


def corrected_since(log: RunLog, later: Sequence[RunLog] = ()) -> list[str]:
    """Each step, done or owed, whose spec no longer stands. `later` runs on the car may have done it again."""
    revisions = [(revision, newer) for revision in log.revisions.values() if (newer := _newer(revision))]
    if not revisions or not log.run.is_open:
        return []
    lines, not_done = [], steps_not_done(log.walk)
    for revision, (live, comparison) in revisions:
        title, is_withdrawn = revision.document.title, _is_withdrawn(revision)
        redone = {key for other in later for key in _last_uses(other, live)}
        if is_withdrawn:
            lines.append(f"{title} has been {_fate(live)}: {_why_withdrawn(live)}")
        elif not redone:
            lines += [f"{title} was corrected. {one.place}: {_both(one)}" for one in comparison.outside_steps]
        owed = [] if is_withdrawn else [one.placed for one in not_done if log.revision_of(one) == revision]
        found = {
            placed.key: f"{placed.name}: not done: {_both(one)}" for placed in owed if (one := comparison.at(placed))
        }
        found |= dict(_done_to_old_specs(_last_uses(log, revision), comparison))
        is_redone = {key for key, match in comparison.matches.items() if match.key in redone}
        lines += [f"{title}, {line}" for key, line in found.items() if key not in is_redone]
    return list(dict.fromkeys(lines))


def corrections_on(logs: list[RunLog]) -> list[str]:
    lines = (line for index, log in enumerate(logs) for line in corrected_since(log, logs[index + 1 :]))
    return list(dict.fromkeys(lines))


def corrections_taken(log: RunLog) -> list[str]:
    accepted = (visit for visit in log.walk.path if isinstance(visit.move, moves.Accept) and visit.move.step)
    changes = ((visit.frame, difference(visit.placed, visit.after[-1].placed)) for visit in accepted)
    return [f"{frame.document.title}, {one.place}: {_both(one)}" for frame, one in changes if one]


def _last_uses(log: RunLog, revision: Revision) -> dict[str, Visit]:
    uses = (visit for visit in log.walk.path if isinstance(visit.move, (moves.Answer, moves.Tighten)))
    return {visit.placed.key: visit for visit in uses if log.revision_of(visit.frame).pk == revision.pk}


def _done_to_old_specs(uses: dict[str, Visit], comparison: Comparison) -> Iterator[tuple[str, str]]:
    for key, visit in uses.items():
        correction, match = comparison.at(visit.placed), comparison.matches.get(key)
        if correction is None:
            continue
        is_signing = isinstance(visit.move, moves.Tighten)
        if is_signing and match and passes_in_common(visit.placed, match) > visit.frame.passes_signed:
            continue
        done = "signed off" if is_signing or visit.frame.passes_signed else "done"
        value = "with the old value" if step_specs(visit.placed.step) else "before a value was added"
        yield key, f"{visit.placed.name}: {done} {value}: {_both(correction)}"


def _both(correction: Correction) -> str:
    old, new = ("; ".join(text.rstrip(".") for text in texts) for texts in (correction.old, correction.new))
    if old and new:
        return f"“{old}” is now “{new}”"
    return f"“{old}” no longer stands" if old else f"“{new}” was added"
