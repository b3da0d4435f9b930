"""The editor's "Try it" pane."""

from typing import Any

from django.http import QueryDict

from procedures.core.engine.facts import applies, facts_named
from procedures.core.engine.moves import Answer, IllegalMove
from procedures.core.engine.walk import Walk
from procedures.core.format.document import Document


def trial_walk(document: Document, sent: QueryDict) -> dict[str, Any]:
    """A walk that records nothing: the form carries the answers so far and the kind of car."""
    named = facts_named(document)
    facts = {key: sent[f"fact-{key}"] == "with" for key in named if sent.get(f"fact-{key}")}
    walk = Walk(document)
    answers: list[str] = []
    for typed in sent.get("walk", sent.get("walked", ""))[:2000].split():
        try:
            walked = walk.apply(Answer(int(typed)))
        except (IllegalMove, ValueError):
            break
        if not applies(walk.placed.step.branches[int(typed)], facts):
            break
        walk, answers = walked, [*answers, typed]
    return {
        "walk": walk,
        "last": walk.path[-1].branch if walk.path else None,
        "walked": " ".join(answers),
        "one_back": " ".join(answers[:-1]),
        "offered": [pair for pair in enumerate(walk.placed.step.branches) if applies(pair[1], facts)],
        "facts": [(key, wording, sent.get(f"fact-{key}", "")) for key, wording in named.items()],
    }
