"""Finding the jobs that a run's steps call, whether or not it went into them."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from procedures.core.engine.frames import Frame, opening_frame
from procedures.core.engine.moves import IllegalMove
from procedures.core.format.document import Call, Link
from procedures.core.format.references import link_key
from procedures.models import Procedure, Revision, VehicleModel
from procedures.queries.links import find_targets, live_targets


def unread_by_runs(path: str = "") -> list[str]:
    """For `defer`: a revision's large fields, other than its document."""
    return [f"{path}__{name}" if path else name for name in ("source", "stored_findings")]


def revisions_by_id(ids: Iterable[int | None]) -> dict[int | None, Revision]:
    """With all that a run shows of them, in at most one query."""
    wanted = list(filter(None, ids))
    if not wanted:
        return {}
    revisions = Revision.objects.select_related("sign_off", "procedure__manual").defer(*unread_by_runs())
    return {revision.pk: revision for revision in revisions.filter(pk__in=wanted)}


@dataclass
class CalledJobs:
    """`revisions` is by a frame's `source`. Each document's calls are looked up together, and once."""

    vehicle: VehicleModel
    revisions: dict[int, Revision]
    _targets: dict[int, dict[str, list[Procedure]]] = field(default_factory=dict)
    _live: dict[int | None, Revision] = field(default_factory=dict)

    def open(self, caller: Frame, link: Link) -> Frame | None:
        if caller.source not in self._targets:
            called = {link_key(block.link) for _, block in caller.document.blocks() if isinstance(block, Call)}
            bound = live_targets(find_targets(self.revisions[caller.source], self.vehicle))
            targets = self._targets[caller.source] = {key: bound[key] for key in called & bound.keys()}
            self._live |= revisions_by_id(procedure.live_id for found in targets.values() for procedure in found)
        found = self._targets[caller.source].get(link_key(link), [])
        if len(found) != 1:
            return None
        used = (revision for revision in self.revisions.values() if revision.procedure_id == found[0].pk)
        revision = next(used, self._live[found[0].live_id])
        self.revisions[revision.pk] = revision
        try:
            return opening_frame(revision.document, revision.pk, link.section)
        except IllegalMove:
            return None
