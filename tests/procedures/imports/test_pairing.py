"""Matching an edition's pages with the last one's, on manuals that are full of namesakes and near-twins."""

import random
from dataclasses import dataclass, replace

import pytest

from procedures.extract.linking import Titles
from procedures.imports import pairing
from procedures.imports.match_keys import printed_title, text_keys
from procedures.imports.pairing import Page, pair_pages

VERBS = ["Remove", "Clean", "Inspect", "Support", "Release", "Mark", "Lift", "Seat", "Grease", "Route"]
PARTS = ["pump", "hose", "clip", "cover", "shield", "harness", "seal", "bracket", "pulley", "duct", "boot", "shim"]
PARTS += ["valve", "spring", "bush", "strut", "relay", "gasket", "filter", "tube", "collar", "plug", "arm", "hub"]
TWINS = [("left", "right"), ("front", "rear"), ("bank 1", "bank 2"), ("3.6L", "4.6L"), ("knock", "cam"), ("", "")]
SYSTEMS = ["Engine", "Brakes", "Steering", "Body"]


@dataclass(frozen=True)
class Article:
    id: int
    title: str
    system: str
    steps: tuple[str, ...]
    torque: int = 10

    def text(self):
        steps = "\n".join(f"## Step {number}. {step}" for number, step in enumerate(self.steps, 1))
        return f"{steps}\nTorque: Bolt, {self.torque} N·m\n"


def pages_of(articles, first_number=1):
    """As an import reads them: namesakes are numbered in file order, and so are the paths."""
    titles, pages = Titles(), []
    for number, one in enumerate(articles, first_number):
        title = printed_title(titles.claim(one.title, one.system), one.system, "manual.zip")
        pages.append(Page(one.id, title, text_keys(one.text()), one.system, path=f"pages/{number}.html"))
    return pages


def paired(old, new, first_number=1):
    return pair_pages(pages_of(old), pages_of(new, first_number), expected={one.id for one in old})


class Maker:
    def __init__(self, seed):
        self.random, self.ids, self.torques = random.Random(seed), iter(range(1, 10**6)), iter(range(5, 10**6))

    def step(self):
        verb, parts = self.random.choice(VERBS), self.random.sample(PARTS, 3)
        return f"{verb} the {parts[0]} {parts[1]} beside the {parts[2]}."

    def title(self):
        return " ".join(self.random.sample(PARTS, 3)).title() + " Replacement"

    def article(self, title=None):
        steps = tuple(self.step() for _ in range(self.random.randint(3, 12)))
        return Article(next(self.ids), title or self.title(), self.random.choice(SYSTEMS), steps, next(self.torques))

    def twin(self, model, word):
        """It differs in a torque, and perhaps in one word of its title, its system or its text."""
        twin = replace(model, id=next(self.ids), torque=next(self.torques))
        match word and self.random.choice(["title", "system", "text"]):
            case "title" | "system" as field:
                return replace(twin, **{field: f"{getattr(twin, field)} - {word}"})
            case "text":
                return replace(twin, steps=(f"Find the {word} one.", *twin.steps))
        return twin

    def manual(self, size):
        articles = []
        while len(articles) < size:
            model = self.article(self.random.choice([None, None, "Sensor Replacement"]))
            words = self.random.choice(TWINS) if self.random.random() < 0.4 else ()
            articles += [self.twin(model, word) for word in words] or [model]
        return articles

    def next_edition(self, articles):
        edition = []
        for one in articles:
            match self.random.randrange(20):
                case 0:
                    continue
                case 1:
                    one = replace(one, title=self.title())
                case 2:
                    one = replace(one, system=self.random.choice(SYSTEMS))
                case 3:
                    one = replace(one, torque=next(self.torques))
                case 4:
                    one = replace(one, steps=(*one.steps[:2], self.step(), *one.steps[2:]))
                case 5:
                    one = replace(one, title=self.title(), torque=next(self.torques))
                case 6:
                    edition.append(self.article(one.title))
                case 7:
                    edition.append(self.twin(one, self.random.choice(self.random.choice(TWINS))))
            edition.insert(self.random.randint(0, len(edition)) if self.random.random() < 0.05 else len(edition), one)
        return edition


def test_no_page_is_ever_matched_wrongly_or_taken_for_new_without_a_question():
    questions = total = 0
    for seed in range(60):
        maker = Maker(seed)
        old = maker.manual(40)
        new = maker.next_edition(old)
        pairs = paired(old, new, first_number=maker.random.randint(1, 3))
        assert [pair for pair in pairs.sure.items() if pair[0] != pair[1]] == [], seed
        lasting = {one.id for one in old} & {one.id for one in new}
        assert [one for one in lasting - pairs.sure.keys() if one not in pairs.choices.get(one, ())] == [], seed
        questions, total = questions + len(pairs.choices), total + len(new)
    assert questions < total / 8


STEPS = ("Unplug the harness.", "Undo the bolt and lift the sensor out.", "Wipe the seat and fit the new sensor.")
SENSOR = Article(1, "Sensor Replacement", "Engine", STEPS)


@pytest.mark.parametrize("words", TWINS[:4])
@pytest.mark.parametrize("field", ["title", "system", "steps"])
def test_twins_that_exchange_their_torques_and_their_order_stay_themselves(words, field):
    def twin(number, torque):
        named = (f"Find the {words[number]} one.", *STEPS) if field == "steps" else f"Sensor {words[number]}"
        return replace(SENSOR, id=number + 1, torque=torque, **{field: named})

    assert paired([twin(0, 10), twin(1, 20)], [twin(1, 10), twin(0, 20)]).sure == {1: 1, 2: 2}
    replaced = paired([twin(0, 10)], [twin(1, 10)])
    assert (replaced.sure, replaced.choices) == ({}, {2: [1]})


def test_twins_whose_torques_could_have_shifted_by_one_are_asked_about():
    old = [SENSOR, replace(SENSOR, id=2, torque=20)]
    pairs = paired(old, [replace(SENSOR, torque=20), replace(SENSOR, id=2, torque=25)])
    assert (pairs.sure, set(pairs.choices[1]), set(pairs.choices[2])) == ({}, {1, 2}, {1, 2})


def test_a_path_that_is_a_name_finds_a_page_that_was_retitled_and_reworded_and_a_number_does_not():
    new = replace(SENSOR, title="Pickup Renewal", steps=(*STEPS, "Clear the codes."))
    assert paired([SENSOR], [new]).choices == {1: [1]}
    (was,), (now,) = pages_of([SENSOR]), pages_of([new])
    was.path = now.path = "engine/crank-sensor.html"
    assert pair_pages([was], [now], expected={1}).sure == {1: 1}


def test_comparisons_grow_in_step_with_the_manual_even_when_every_page_changes(monkeypatch):
    calls, likeness = [], pairing.likeness
    monkeypatch.setattr(pairing, "likeness", lambda *pages: calls.append(1) or likeness(*pages))

    def comparisons_a_page(size):
        calls.clear()
        old = Maker(size).manual(size)
        paired(old, [replace(one, steps=(*one.steps, "Clear the codes.")) for one in old])
        return len(calls) / size

    assert comparisons_a_page(600) < 1.5 * comparisons_a_page(100)


def test_pages_that_the_maker_numbers_are_known_after_one_is_inserted():
    steps = [tuple(f"{verb} the {part}" for verb in VERBS[:4]) for part in PARTS[:3]]
    old = [Article(number, f"{number}. {PARTS[number]}", "Engine", steps[number]) for number in (1, 2)]
    new = [
        Article(9, "1. Pump", "Engine", steps[0]),
        *(replace(one, title=f"{one.id + 1}{one.title[1:]}") for one in old),
    ]
    pairs = paired(old, new)
    assert (pairs.sure, pairs.choices) == ({1: 1, 2: 2}, {})
