"""Finding the jobs that a run's steps call, whether or not it went into them."""

from dataclasses import dataclass, field

from procedures.core.document import Call, Link, slug
from procedures.core.frames import Frame, opening_frame
from procedures.core.moves import IllegalMove
from procedures.links import find_targets
from procedures.models import Procedure, Revision, VehicleModel


@dataclass
class CalledJobs:
    """`revisions` is by a frame's `source`. Each document's calls are looked up together, and once."""

    vehicle: VehicleModel
    revisions: dict[int, Revision]
    _targets: dict[int, dict[str, list[Procedure]]] = field(default_factory=dict)

    def open(self, caller: Frame, link: Link) -> Frame | None:
        if caller.source not in self._targets:
            links = [block.link for _, block in caller.document.blocks() if isinstance(block, Call)]
            manual = self.revisions[caller.source].procedure.manual
            self._targets[caller.source] = find_targets(links, self.vehicle, manual)
        found = self._targets[caller.source].get(slug(link.title), [])
        if len(found) != 1 or found[0].live is None:
            return None
        used = (revision for revision in self.revisions.values() if revision.procedure_id == found[0].pk)
        revision = next(used, found[0].live)
        self.revisions[revision.pk] = revision
        try:
            return opening_frame(revision.document, revision.pk, link.section)
        except IllegalMove:
            return None
