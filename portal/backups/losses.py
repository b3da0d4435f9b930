"""Uploads that a row names and the server has lost."""

from portal.backups import tables, uploads
from portal.backups.models import DismissedUpload


def find_lost() -> set[str]:
    link = tables.own_link()
    # The rows are read twice, so that an upload that is added or deleted meanwhile is not taken for lost.
    return (uploads.names_in_rows(link) - set(uploads.stored_names())) & uploads.names_in_rows(link)


def dismiss(names: set[str]) -> None:
    DismissedUpload.objects.bulk_create([DismissedUpload(name=name) for name in names], ignore_conflicts=True)


def still_dismissed(lost: set[str]) -> set[str]:
    """One that has been put back is forgotten here, so that losing it again is reported."""
    # Before an upgrade, the table may not be there.
    if DismissedUpload._meta.db_table not in tables.list_tables(tables.own_link()):
        return set()
    dismissed = set(DismissedUpload.objects.values_list("name", flat=True))
    DismissedUpload.objects.filter(name__in=dismissed - lost).delete()
    return dismissed & lost
