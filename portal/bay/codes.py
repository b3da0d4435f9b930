"""An order's trouble codes: which to look at first, and which are gone."""

from dataclasses import dataclass

from portal.bay.calls import revisions_by_id
from portal.bay.logs import RunLog
from portal.bay.models import Scan
from portal.bay.rescans import codes_gone, follows_work
from portal.shop.models import WorkOrder
from procedures.core.code_order import fix_first, order_codes
from procedures.core.memoize import memoize
from procedures.models import Procedure
from procedures.queries.codes import Code, codes_among
from procedures.rendering.presenter import has_rules

_fix_first = memoize(fix_first)


@dataclass(frozen=True)
class CodeToFix:
    """`is_gone` is None until its module has been read again after the repair."""

    code: str
    known: Code | None
    waits_for: list[str]
    is_gone: bool | None
    is_new: bool
    frame: str
    with_rules: list[Procedure]


def codes_to_fix(order: WorkOrder, scans: list[Scan], logs: list[RunLog]) -> list[CodeToFix]:
    confirmed = [scan for scan in scans if scan.confirmed_by_id]
    frames = {code: scan.frame_text for scan in confirmed for code in scan.codes}
    frames |= {code: scan.frame_text for scan in confirmed if scan.freeze_frame for code in scan.codes}
    before = {code for scan in confirmed if not follows_work(scan, logs) for code in scan.codes}
    gone = codes_gone(confirmed, logs)
    vehicle = order.car.vehicle
    listed = codes_among([vehicle], list(frames), order.car.ruled_out_manual_ids) if vehicle and frames else []
    known = {found.code: found for found in listed}
    live = revisions_by_id(procedure.live_id for found in known.values() for procedure in found.procedures)
    trees = {
        code: {procedure: live[procedure.live_id].document for procedure in found.procedures if procedure.live_id}
        for code, found in known.items()
    }
    first = {code: {earlier for tree in trees[code].values() for earlier in _fix_first(tree)} for code in trees}
    return [
        CodeToFix(
            code=code,
            known=known.get(code),
            waits_for=waits_for,
            is_gone=gone[code],
            is_new=code not in before,
            frame=frames[code],
            with_rules=[procedure for procedure, tree in trees.get(code, {}).items() if has_rules(tree)],
        )
        for code, waits_for in order_codes(list(frames), first)
    ]
