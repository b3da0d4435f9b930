"""Facts about a car, such as keyless start. Each is true, false or unknown."""

from collections.abc import Iterator, Mapping
from itertools import product

from procedures.core.format.document import Branch, Document, slug

# Keyed by `slug(fact)`; a fact that is absent is unknown.
Facts = Mapping[str, bool]

MOST_FACTS_COMBINED = 6


def applies(branch: Branch, facts: Facts) -> bool:
    """An unknown fact rules nothing out."""
    return branch.when is None or facts.get(slug(branch.when.fact), branch.when.holds) == branch.when.holds


def facts_named(document: Document) -> dict[str, str]:
    """Each fact's key and its wording."""
    branches = (branch for placed in document.placed_steps() for branch in placed.step.branches)
    return {slug(branch.when.fact): branch.when.fact for branch in branches if branch.when}


def variants(document: Document) -> Iterator[Facts]:
    """Every kind of car that the document tells apart. Past the cap, later facts stay unknown."""
    keys = list(facts_named(document))[:MOST_FACTS_COMBINED]
    return (dict(zip(keys, values, strict=True)) for values in product((True, False), repeat=len(keys)))
