"""The same 1,000 generated procedures in each product's markup, and searches among them."""

import random
from dataclasses import dataclass
from itertools import product

PARTS = [
    f"{place} {thing}"
    for place in ("coolant", "fuel", "wiper", "brake", "steering", "heater", "window", "throttle")
    for thing in ("pump", "relay", "sensor", "switch", "valve")
]
FAULTS = [
    f"{fault} {when}"
    for fault in ("rattles", "leaks", "sticks", "overheats", "whines")
    for when in ("at idle", "when cold", "under load", "after rain", "on hills")
]
THINGS = ["connector", "harness", "bracket", "fuse", "ground strap", "hose", "clamp", "seal", "housing", "terminal"]
SENTENCES = [
    "Unplug the {thing} at the {part} and look for bent or corroded pins.",
    "Move the {thing} by hand while a helper watches the scan tool.",
    "Let the engine reach 80 °C, then switch it off and wait for the {thing} to cool.",
    "Clean the {thing} and compare it with a known good one.",
    "Follow the {thing} back to the {other}, and note any place where it is chafed.",
    "Refit the {thing}, making sure that it clears the {part} by {gap} mm.",
]
STEPS = 8
MEASURED_STEPS = (3, 6)
TORQUE_STEP = 7
WARNING = "Hot parts can burn. Let the engine cool first."


@dataclass(frozen=True)
class Step:
    number: int
    title: str
    prose: str
    # The index of a page that it refers to.
    see: int | None

    @property
    def is_measured(self):
        return self.number in MEASURED_STEPS

    @property
    def prompt(self):
        return "Measure: Terminal 2 to ground" if self.is_measured else "Question: Is it in good order?"

    @property
    def lines(self):
        return [self.prompt] if self.number != TORQUE_STEP else ["Torque: Bracket bolt, 24 Nm", self.prompt]

    @property
    def answers(self):
        good, bad = ("Less than 2 ohms", "2 ohms or more") if self.is_measured else ("Yes", "No")
        onward = f"go to step {self.number + 1}" if self.number < STEPS else 'finish "No fault remains"'
        return [f"{good}: {onward}", f'{bad}: repair "Mend what was found", then finish']


@dataclass(frozen=True)
class Page:
    index: int
    part: str
    fault: str
    steps: tuple[Step, ...]

    @property
    def title(self):
        return f"{self.part} {self.fault}".capitalize()

    @property
    def code(self):
        return f"P{1000 + self.index}"


def generate():
    chance, titles = random.Random(1), list(product(PARTS, FAULTS))

    def step(number, part):
        words = {"thing": chance.choice(THINGS), "part": part, "other": chance.choice(PARTS)}
        prose = " ".join(chance.sample(SENTENCES, 3)).format(**words, gap=chance.randint(2, 30))
        see = chance.randrange(len(titles)) if number in (2, 5) else None
        return Step(number, f"Check the {words['thing']}", prose, see)

    return [
        Page(index, part, fault, tuple(step(number, part) for number in range(1, STEPS + 1)))
        for index, (part, fault) in enumerate(titles)
    ]


PAGES = generate()


def searches():
    """A third each of parts, symptoms and codes, each with the pages of which a right reply lists at least one."""
    found = []
    for page in random.Random(2).sample(PAGES, 100):
        same_part = [other for other in PAGES if other.part == page.part]
        verb = page.fault.split()[0]
        same_symptom = [other for other in same_part if other.fault.startswith(verb)]
        found += [(page.part, same_part), (f"{page.part} {verb}", same_symptom), (page.code, [page])]
    return found


def _prose(step, link):
    return step.prose if step.see is None else f"{step.prose} See also {link(PAGES[step.see])}."


def as_markdown(page):
    text = f"---\ntitle: {page.title}\nsystem: {page.part.split()[0]}\ncodes: {page.code}\n---\n> WARNING: {WARNING}\n"
    for step in page.steps:
        lines = [f"## Step {step.number}. {step.title}", _prose(step, lambda other: f"[[{other.title}]]"), ""]
        text += "\n".join(["", *lines, *step.lines, *(f"- {answer}" for answer in step.answers), ""])
    return text


def as_dokuwiki(page):
    text = f"====== {page.title} ======\nCodes: {page.code}\n\n> **Warning** {WARNING}\n"
    for step in page.steps:
        prose = _prose(step, lambda other: f"[[page{other.index}|{other.title}]]")
        text += "\n\n".join([f"\n===== Step {step.number}. {step.title} =====", prose, *step.lines, ""])
        text += "".join(f"  * {answer}\n" for answer in step.answers)
    return text


def as_html(page):
    """With plain links, which spare Wagtail the look-ups that its own page links cost."""
    text = f"<p>Codes: {page.code}</p><blockquote><b>Warning</b> {WARNING}</blockquote>"
    for step in page.steps:
        prose = _prose(step, lambda other: f'<a href="/page{other.index}/">{other.title}</a>')
        paragraphs = "".join(f"<p>{line}</p>" for line in [prose, *step.lines])
        answers = "".join(f"<li>{answer}</li>" for answer in step.answers)
        text += f"<h2>Step {step.number}. {step.title}</h2>{paragraphs}<ul>{answers}</ul>"
    return text
