"""What a manual's English means, where the checks depend on it."""

import re
from functools import lru_cache

from procedures.core.document import Branch, Finish, Step, Text

_OPPOSITES = {"yes": "No", "no": "Yes", "ok": "NG", "ng": "OK"}
_WORK_DONE = re.compile(
    r"\b(?:did|have) you (?:complete|finish)|\b(?:action|repairs?|replacement|procedure|work)\b.{0,20}\b"
    r"(?:completed?|done|finished)\W*$",
    re.I,
)
_REPAIR_ORDER = re.compile(r"\W*(?:\d+\W+)?(?:repair|replace|renew|install a new)\b", re.I)
_FAULT_REMAINS = re.compile(r"\b(?:still|persists?|recurs?|reoccurs?)\b|\bcontinue to\b", re.I)
# "Does the fan still run?" can be good news, so "still" only counts beside a word for something wrong.
_FAULT = re.compile(
    r"\b(?:overheat|leak|fail|loss|los[et]|fault|problem|symptom|concern|condition|complaint|malfunction|noise"
    r"|noisy|dtc|code|inoperative|stall|misfir|vibrat|slip|present|evident|exist|occur|persist|recur|reoccur)",
    re.I,
)
_ABSENT = re.compile(r"\b(?:free (?:of|from)|without|absent|not|no)\b", re.I)
_CODE_RETURNS = re.compile(r"\b(?:does|did|do) (?:the|this|any) (?:same )?(?:dtc|code)s? (?:reset|return|fail)\b", re.I)
_FAULT_CURED = re.compile(
    r"\b(?:did|have) you (?:find and )?(?:correct|fix|cure)|\b(?:corrected|fixed|cured|resolved|gone)\W*$", re.I
)
_ALL_WELL = re.compile(
    r"\W*(?:the )?(?:(?:system|all|vehicle|repair)(?: is)? (?:ok|okay|normal|complete)|ok|fixed|repaired)\W*", re.I
)


def opposite_answer(label: str) -> str | None:
    return _OPPOSITES.get(label.casefold())


def orders_a_repair(text: str) -> bool:
    return bool(_REPAIR_ORDER.match(text))


def only_confirms_work(step: Step) -> bool:
    """ "Did you complete the replacement?" rightly has one answer: the technician stays until it is Yes."""
    if _WORK_DONE.search(step.question):
        return True
    opening = step.title or next((block.markdown for block in step.blocks if isinstance(block, Text)), "")
    return orders_a_repair(opening) and step.question.casefold().startswith(("did you", "have you"))


def calls_faulty_car_fixed(step: Step, branch: Branch) -> bool:
    if not isinstance(branch.target, Finish) or not _ALL_WELL.fullmatch(f"{branch.action} {branch.target.outcome}"):
        return False
    return branch.label.casefold() == _answer_when_faulty(step.question)


# A step's question is asked about once for each of its answers.
@lru_cache(maxsize=1)
def _answer_when_faulty(question: str) -> str | None:
    if _CODE_RETURNS.search(question):
        return "yes"
    if _FAULT_REMAINS.search(question):
        return "yes" if _FAULT.search(question) and not _ABSENT.search(question) else None
    return "no" if _FAULT_CURED.search(question) and "find and" not in question.casefold() else None
