"""Damage text by its words and lines. Coverage cannot see into a regular expression, so random bytes get little way."""

import re

ODD = [
    *"\"“”'\\|[](){}<>#*`_-–−+±~:;,.?!/=@%°•∞ \t\n",
    # Letters and digits that one string method takes for ASCII and the next does not.
    *"ıİſKßﬁ²½٣①µΩ",
    *"\r\x0b\x0c\x1c\x1f\x85\xa0\u2028\u200b\ufeff\u0301",
    *("0", "00", "1/0", "-0", ".5", "1,000", "0.000001", "999999999", "9" * 40, "[[", "]]", " > ", ">>", "---"),
]
LOOKALIKES = {"i": "ı", "I": "İ", "s": "ſ", "K": "K", "2": "²", "3": "٣", " ": "\xa0"}
PIECE = re.compile(r"<[^<>]{1,60}>|\d+|[^\W\d]+ ?|.", re.S)


def mutated(text, others, chance):
    """`others` are the texts that words and lines are borrowed from."""
    for _ in range(chance.choice((1, 1, 2, 4))):
        cut = chance.choice((PIECE.findall, PIECE.findall, lambda whole: whole.splitlines(keepends=True)))
        pieces, spare = cut(text), cut(chance.choice(others))
        at, start = chance.randint(0, len(pieces)), chance.randint(0, len(spare))
        end = at + chance.choice((0, 1, 1, 1, 2, 5))
        old = "".join(pieces[at:end])
        letter = chance.choice(list(LOOKALIKES))
        pieces[at:end] = chance.choice(
            (
                "",
                chance.choice(ODD),
                old + chance.choice(ODD),
                "".join(spare[start : start + chance.randint(1, 4)]),
                old * chance.choice((2, 3, 30)),
                chance.choice((old.upper(), old.lower(), old.replace(letter, LOOKALIKES[letter]))),
            )
        )
        text = "".join(pieces)
    return text
