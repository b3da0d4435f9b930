"""Everything a job needs, gathered through every job that it calls."""

from dataclasses import dataclass, field

from procedures.core.document import Block, Call, Document, Link, Notice, Supply, Tool, Torque, slug
from procedures.core.frames import find_section
from procedures.core.references import without_brackets
from procedures.links import find_targets
from procedures.models import Procedure, VehicleModel
from procedures.models.catalogue import tool_key

MOST_JOBS = 100


@dataclass(frozen=True)
class Needed:
    """One line of a kit, and where it comes from."""

    block: Block
    procedure: Procedure
    step: str


@dataclass
class Kit:
    """Each is keyed so that what two jobs both need is listed once. A torque is never merged across steps."""

    tools: dict[str, Needed] = field(default_factory=dict)
    parts: dict[str, Needed] = field(default_factory=dict)
    fluids: dict[str, Needed] = field(default_factory=dict)
    torques: dict[tuple[int, str, Torque], Needed] = field(default_factory=dict)
    warnings: dict[str, Needed] = field(default_factory=dict)
    missing: dict[str, Link] = field(default_factory=dict)
    jobs: dict[int, Procedure] = field(default_factory=dict)
    is_cut_short: bool = False

    @property
    def part_names(self) -> list[str]:
        blocks = (needed.block for needed in self.parts.values())
        return [without_brackets(block.text) for block in blocks if isinstance(block, Supply)]


def gather_kit(procedure: Procedure, vehicle: VehicleModel) -> Kit:
    kit, waiting = Kit(), [(procedure, "")]
    seen = {(procedure.pk, "")}
    while waiting:
        job, section = waiting.pop(0)
        calls = _gather(kit, job, section)
        targets = find_targets(calls, vehicle, job.manual)
        for link in calls:
            # A title that several pages share is as good as missing: picking one would be a guess.
            found = targets.get(slug(link.title), [])
            if len(found) != 1 or not _has(found[0], link.section):
                kit.missing.setdefault(slug(link.title), Link(link.title, link.section if found else ""))
            elif (found[0].pk, slug(link.section)) not in seen:
                seen.add((found[0].pk, slug(link.section)))
                waiting.append((found[0], link.section))
        if len(kit.jobs) >= MOST_JOBS:
            kit.is_cut_short = bool(waiting)
            break
    return kit


def _document(procedure: Procedure) -> Document:
    return procedure.live.document if procedure.live else Document(procedure.title)


def _has(procedure: Procedure, section: str) -> bool:
    document = _document(procedure)
    return bool(find_section(document, section) if section else document.sections)


def _gather(kit: Kit, job: Procedure, section_title: str) -> list[Link]:
    """Adds one job, or one section and whatever stands outside the steps. Returns its calls."""
    kit.jobs[job.pk] = job
    document, calls = _document(job), []
    wanted = find_section(document, section_title) if section_title else None
    sections = [one for one in document.sections if wanted in (None, one) or not one.steps]
    for placed, block in Document(job.title, tuple(sections)).blocks():
        needed = Needed(block, job, placed.key if placed else "")
        match block:
            case Tool(number, name):
                kit.tools.setdefault(tool_key(number, name), needed)
            case Supply(kind, text):
                (kit.parts if kind == "new part" else kit.fluids).setdefault(slug(text), needed)
            case Torque():
                kit.torques.setdefault((job.pk, needed.step, block), needed)
            case Notice("warning" | "caution", markdown):
                kit.warnings.setdefault(slug(markdown), needed)
            case Call(link):
                calls.append(link)
    return calls
