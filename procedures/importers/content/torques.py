"""Torques in sentences."""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from procedures.core.document import Torque
from procedures.core.quantities import Quantity, find_quantities
from procedures.importers.pages import BULLET
from procedures.importers.vocabulary import sentences

_MAY_HOLD_TORQUE = re.compile(
    r"\d ?(?:N ?.? ?m|daN|lb|ft|kg|in(?:ch(?:es)?|\.)? ?.? ?(?:lb|pound)|foot|feet|pound|newton|[°º˚](?! ?[CF]\b)|deg)",
    re.I,
)
_CONVERSION = re.compile(r"\.? ?[({\[][^(){}\[\]]{1,80}[)}\]]")
_TIGHTEN = re.compile(r"\b(?:re-?)?(?:tighten|torque)\b", re.I)
_IS_A_LIMIT = re.compile(r"\b(?:exceeds?|than|above|below|over|under|up to|capable of|at least)(?: \w+)? $", re.I)
IS_ENGINE_OUTPUT = re.compile(r" ?(?:@|at|/) ?[\d,]+ ?(?:rpm|r/min)", re.I)
_POWER = re.compile(r"\d ?(?:hp|kW)\b")
NEXT_PASS = re.compile(r"\b(?:then|plus|pass|additional|further|finally|stage|step|extra)\b|[+→]", re.I)
_FASTENER = re.compile(r"\b(?:bolt|nut|screw|stud|plug|capscrew|locknut|fitting|clamp|sensor)s?\b", re.I)
_OBJECT = re.compile(
    r"\b(?:tighten|torque|install|secure)(?: and \w+)? (?!and\b|to\b|it\b|them\b)(?:(?:the|all|each|both|a|new) )*"
    r"(?P<name>[^.:;]{1,100}?)"
    r"(?= ?\(| to\b| and (?:\w+ )?(?:tighten|torque)| in (?:sequence|\w+ st)"
    r"| (?:an?|by|twice|with|using|until) |[,.:;]| *$)",
    re.I,
)
_INSTRUCTION = re.compile(r"\b(?:tighten|install|apply|use|check|is|are|be|must|should|to$)\b|^torque the", re.I)
FIRST_PASS = re.compile(r"first|1st|\w+ 1\b", re.I)
PASS_NAME = re.compile(
    r"\b(?:(?:first|second|third|fourth|fifth|sixth|final|last|1st|2nd|3rd|[4-9]th) (?:pass|step|stage)"
    r"|(?:pass|step|stage) \d)\b",
    re.I,
)


@dataclass(frozen=True)
class PrintedFigure:
    """A torque or an angle together with its conversions."""

    start: int
    end: int
    is_angle: bool


# Scoring a layout, reading a row and reading a sentence all ask about the same line.
@lru_cache(maxsize=256)
def printed_figures(text: str) -> tuple[PrintedFigure, ...]:
    found: list[PrintedFigure] = []
    previous: Quantity | None = None
    for quantity in find_quantities(text) if _MAY_HOLD_TORQUE.search(text) else ():
        if quantity.unit.dimension not in ("torque", "angle") or (found and quantity.start < found[-1].end):
            continue
        conversion = _CONVERSION.match(text, quantity.end)
        is_converted = conversion and any(q.unit.dimension == "torque" for q in find_quantities(conversion[0]))
        end = conversion.end() if conversion and is_converted else quantity.end
        is_angle = quantity.unit.dimension == "angle"
        is_alternative = previous and not is_angle and previous.unit != quantity.unit and not found[-1].is_angle
        if is_alternative and re.fullmatch(r"[\s,;/=.(]*(?:or )?", text[found[-1].end : quantity.start]):
            found[-1] = PrintedFigure(found[-1].start, end, False)
        else:
            found.append(PrintedFigure(quantity.start, end, is_angle))
        previous = quantity
    return tuple(found)


def read_torque_row(text: str, line: int) -> Torque | None:
    """A line that is only a name and its figures, such as "Drain plug: 25 N·m (18 lb-ft) + 90°"."""
    text = text.removeprefix(BULLET)
    figures = printed_figures(text)
    if not figures or figures[0].is_angle or len(text[figures[-1].end :].strip(" .")) > 0:
        return None
    name = text[: figures[0].start].strip(" \t:.-–=")
    if (
        len(name) > 120
        or _INSTRUCTION.search(name)
        or ". " in name.replace("No. ", "")
        or _IS_A_LIMIT.search(name + " ")
    ):
        return None
    gaps = [text[one.end : other.start] for one, other in pairwise(figures)]
    if not all(re.fullmatch(r"[\s,]*(?:\+|→|then|plus)\s*", gap) for gap in gaps):
        return None
    name = "" if name.lower() in ("torque", "tightening torque") else name
    return Torque(name, tuple(text[figure.start : figure.end] for figure in figures), line=line)


def torques_in(text: str, line: int) -> list[Torque]:
    if not _MAY_HOLD_TORQUE.search(text):
        return []
    torques: list[Torque] = []
    name = ""
    for sentence in sentences(text):
        torques += _sentence_torques(sentence, name, line)
        name = _fastener(sentence) or name
    return torques


def _sentence_torques(sentence: str, earlier_name: str, line: int) -> list[Torque]:
    if _POWER.search(sentence):
        return []
    figures = [
        figure
        for figure in printed_figures(sentence)
        if not _IS_A_LIMIT.search(sentence[max(figure.start - 30, 0) : figure.start])
        and not IS_ENGINE_OUTPUT.match(sentence, figure.end)
    ]
    if figures and all(figure.is_angle for figure in figures):
        # An angle depends on the words around it ("twice", "if the bolt is new"), so they all stay with it.
        is_pass = _TIGHTEN.search(sentence) or (PASS_NAME.search(sentence) and not sentence.endswith("."))
        return [Torque(_fastener(sentence) or earlier_name, (sentence.rstrip(". "),), line=line)] if is_pass else []
    torques: list[Torque] = []
    position = 0
    for figure in figures:
        before, printed = sentence[position : figure.start], sentence[figure.start : figure.end]
        if stage := PASS_NAME.search(before):
            printed = f"{stage[0]}: {printed}"
        name = _fastener(before)
        is_same = torques and (not name or name.lower() in torques[-1].fastener.lower())
        if is_same and (figure.is_angle or NEXT_PASS.search(before)):
            torques[-1] = Torque(torques[-1].fastener, (*torques[-1].passes, printed), line=line)
        elif not figure.is_angle:
            torques.append(Torque(name or ("" if torques else earlier_name), (printed,), line=line))
        position = figure.end
    return torques


def _fastener(words: str) -> str:
    """What is tightened: the last thing that the words say to tighten or install, or else the last fastener named."""
    names = [match["name"].strip() for match in _OBJECT.finditer(words[-300:])]
    if not names and (
        named := re.search(r"(?:\band|,|^) ?(?:the )?([^,.:()]{1,60}?)(?: ?\(\w+\))?(?: to|:) $", words[-90:])
    ):
        names = [named[1]] if _FASTENER.search(named[1]) else []
    name = re.sub(r"^(?:and |the |\d{1,2} (?!mm))+", "", names[-1]) if names else ""
    return name[:1].upper() + name[1:]
