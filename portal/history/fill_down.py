"""Rows that leave an order's date, number and car to the row above."""

import re

from portal.history.cells import as_text
from portal.history.columns import OF_THE_ORDER, WORDS, Field
from portal.history.tables import Table

# Under a table, such a row is more likely a footer than work on the last order.
_OF_A_FOOTER = re.compile(r"\b(?:(?:sub)?totals?|sum|paid|payments?|due|owing)\b|^balance\W*$", re.IGNORECASE)


def continue_orders(table: Table) -> set[int]:
    """Fills in the rows that name work and nothing of an order, and gives their numbers."""
    shared, words = table.places_of(*OF_THE_ORDER), table.places_of(*WORDS, Field.PART_NUMBER)
    continued, above = set(), None
    for number, row in table.rows.items():
        if any(row[place] != "" for place in shared):
            above = row
        elif above and (said := " ".join(as_text(row[at]) for at in words).strip()) and not _OF_A_FOOTER.search(said):
            for place in shared:
                row[place] = above[place]
            continued.add(number)
    return continued
