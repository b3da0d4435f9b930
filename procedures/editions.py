"""The library's edition: a name for everything that it holds at this moment.

Triggers give the library a new edition with every change, whichever server or tool makes it. So whatever is made from
the library alone can be kept under the edition, and is never seen again once it is out of date.
"""

from django.db.models import TextField
from django.db.models.expressions import RawSQL
from django.http import HttpRequest

# The setting counts a transaction's own changes, of which only the first writes a row.
EDITION = RawSQL(
    "SELECT gen_random_uuid()::text",
    [],
    output_field=TextField(),
)


def edition_of(request: HttpRequest) -> str:
    """As it was when the request began, so it is not for a request that changes the library. It needs a session."""
    edition: str = vars(request)["edition"]
    return edition
