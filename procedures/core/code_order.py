"""Which of a car's trouble codes the manual says to fix first."""

import re
from collections.abc import Iterator, Mapping, Sequence

from procedures.core.codes import find_codes
from procedures.core.format.document import Branch, Document, Step, Table, Text, ToProcedure
from procedures.core.format.plain import makers_prose, strip_markdown
from procedures.core.format.references import REFERENCE

LONGEST_SENTENCE = 2000

_SET = r"(?:set|present|stored|active|displayed|indicated|detected|output)"
_MUST_NOT_BE_SET = re.compile(
    rf"(?:\b(?:is|are|has|have)|\|) *not {_SET}\b|\bmust not be {_SET}\b|^\W*(?:no|none of)\b.*\b{_SET}\b", re.I
)
_DEAL_WITH = re.compile(r"\b(?:diagnos|repair|fix|troubleshoot|deal|address|correct|resolve|perform|go to|refer)", re.I)
_THIS_ONE_FIRST = re.compile(r"\b(?:this|these) (?:dtc|code|procedure|diagnos\w+|test)s? first\b", re.I)
_ASKS_IF_SET = re.compile(rf"(?>.*?\b(?:is|are)\b).*\b{_SET}\b", re.I)
_NEGATIVE = re.compile(r"\b(?:not?|none|only)\b", re.I)
_SENTENCE_END = re.compile(r"[.!?](?:\s|$)|\n\s*\n|\n(?=\s*(?:[-*|]|\d+\. ))")


def fix_first(document: Document) -> set[str]:
    """Other codes that this procedure says must not be set, or must be dealt with before it."""
    found: set[str] = set()
    for placed, block in document.blocks():
        for markdown in makers_prose([block]):
            for sentence in _sentences(markdown):
                # In a step, "verify that it is not set" may well be what the page is there to diagnose.
                is_condition = placed is None and _MUST_NOT_BE_SET.search(sentence)
                if is_condition and not re.match(r"\W*(?:if|when)\b", sentence, re.I):
                    found.update(find_codes(sentence))
                found.update(_told_to_fix_first(sentence))
    for placed in document.placed_steps():
        found.update(_sent_elsewhere(placed.step))
    return found - set(document.codes)


def _sentences(markdown: str) -> Iterator[str]:
    return (" ".join(piece.split()) for piece in _SENTENCE_END.split(markdown) if len(piece) <= LONGEST_SENTENCE)


def _told_to_fix_first(sentence: str) -> list[str]:
    if not _DEAL_WITH.search(sentence) or _THIS_ONE_FIRST.search(sentence):
        return []
    # In "repair P0117 before P0128", the codes after "before" come later.
    earlier, *later = re.split(r"\b(?:before|prior to)\b[^,]*", sentence, maxsplit=1, flags=re.I)
    if later:
        return find_codes(earlier if earlier.strip() else later[0])
    return find_codes(sentence) if re.search(r"(?<!the )\bfirst\b", sentence, re.I) else []


def _sent_elsewhere(step: Step) -> list[str]:
    """The codes of a step that looks for them, and leaves for another procedure if one is set."""
    if not any(isinstance(branch.target, ToProcedure) and _means_set(step, branch) for branch in step.branches):
        return []
    texts = [step.title, step.question, *(block.markdown for block in step.blocks if isinstance(block, Text | Table))]
    return find_codes(strip_markdown(REFERENCE.sub("", "\n".join(texts))))


def _means_set(step: Step, branch: Branch) -> bool:
    words = step.question if branch.label.casefold() == "yes" else branch.label
    return len(words) <= LONGEST_SENTENCE and bool(_ASKS_IF_SET.match(words)) and not _NEGATIVE.search(words)


def order_codes(codes: Sequence[str], first: Mapping[str, set[str]]) -> list[tuple[str, list[str]]]:
    """Each code with the present codes that it waits for, and after them. Otherwise the order is kept.

    Codes that wait for each other keep their order, and each still names the other.
    """
    present = list(dict.fromkeys(codes))
    waits_for = {
        code: [other for other in present if other != code and other in first.get(code, ())] for code in present
    }
    behind = {code: _all_awaited(code, waits_for) for code in present}
    # A code in a cycle is held back only by what lies outside the cycle.
    blockers = {code: {other for other in behind[code] if code not in behind[other]} for code in present}
    ordered: dict[str, list[str]] = {}
    while len(ordered) < len(present):
        code = next(code for code in present if code not in ordered and blockers[code] <= ordered.keys())
        ordered[code] = waits_for[code]
    return list(ordered.items())


def _all_awaited(code: str, waits_for: Mapping[str, list[str]]) -> set[str]:
    seen: set[str] = set()
    pending = [code]
    while pending:
        fresh = set(waits_for[pending.pop()]) - seen
        seen |= fresh
        pending += fresh
    return seen
