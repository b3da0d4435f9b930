import csv
import io
from argparse import Namespace
from contextlib import nullcontext
from unittest.mock import Mock

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import DatabaseError, connection, transaction
from django.test.utils import CaptureQueriesContext

from portal.accounts.audit import log_command
from portal.accounts.models import ApiToken, LogEntry, User
from portal.commands import token as token_command
from procedures.actions.drafts import withdraw
from procedures.models import Import, Procedure
from tests import build
from tests.portal.accounts.test_tokens import make_token

PERSON = {"name": "Bo", "username": "bo", "role": "technician", "is_active": "on"}


def logged():
    return list(LogEntry.objects.order_by("pk").values_list("action", "subject", "details"))


def rows_of(reply):
    return list(csv.reader(io.StringIO(reply.getvalue().decode("utf-8-sig"))))


def test_changes_to_a_person_are_logged_with_who_made_them_and_without_the_password(admin):
    admin.post("/people/new/", PERSON | {"new_password": build.PASSWORD})
    url = f"/people/{User.objects.get(username='bo').pk}/"
    admin.post(url, PERSON | {"role": "manager", "is_active": "", "new_password": "quite another phrase"})
    assert logged() == [
        ("Added a person", "Bo (bo)", "Role: Technician"),
        ("Changed a person", "Bo (bo)", "Role: Technician → Manager; Can sign in: yes → no; Password changed"),
    ]
    assert set(LogEntry.objects.values_list("user", "who", "address")) == {(admin.user.pk, "admin", "127.0.0.1")}


def test_a_pages_publishing_checking_withdrawal_and_return_are_logged_but_not_its_drafts(admin):
    page = build.procedure(body="Look behind the grille.")
    first = page.live
    admin.post(f"/revisions/{first.pk}/check/")
    text = build.source(page.title, "Look under the hood.")
    admin.post(f"/procedures/{page.pk}/edit/", {"source": text, "based_on": 1, "window": "0" * 32})
    for _ in ("a tap", "a double tap"):
        stamp = page.drafts.values_list("stamp", flat=True).first() or ""
        admin.post(f"/procedures/{page.pk}/publish/", {"stamp": stamp, "reason": "It moved"})
    admin.post(f"/procedures/{page.pk}/withdraw/", {"seen_live": 2, "reason": "Unsure"})
    admin.post(f"/revisions/{first.pk}/", {"seen_live": 2, "reason": "It had not"})
    assert [entry[:2] for entry in logged()] == [
        ("Checked a revision", "Fan does not run"),
        ("Published a page", "Fan does not run"),
        ("Withdrew a page", "Fan does not run"),
        ("Restored a revision", "Fan does not run"),
    ]
    assert logged()[1][2] == "Revision 2; Reason: It moved"
    assert set(LogEntry.objects.values_list("link", flat=True)) == {page.get_absolute_url()}


def test_an_import_is_logged_by_its_files_name_and_so_is_taking_it_away(admin, uploads):
    admin.post("/imports/", {"vehicle": build.VEHICLE, "file": SimpleUploadedFile("horn.txt", b"The horn is loud.")})
    url = Import.objects.get().get_absolute_url()
    admin.get(f"{url}original/").getvalue()
    admin.post(f"{url}cancel/")
    assert logged() == [
        ("Uploaded an import", "horn.txt", f"Vehicle: {build.VEHICLE}"),
        ("Downloaded a file", "horn.txt", f"From {url}original/"),
        ("Cancelled an import", "horn.txt", ""),
    ]


def test_what_was_removed_keeps_its_name_in_the_log(admin):
    admin.post(f"/vehicles/{build.vehicle().pk}/edit/", {"remove": ""})
    assert logged() == [("Removed a vehicle", build.VEHICLE, "")]


def test_what_was_refused_or_only_read_is_not_logged_and_the_refusal_is_still_shown(admin, technician):
    page = build.procedure()
    admin.get("/people/")
    admin.post("/people/new/", PERSON)
    admin.post(f"/people/{admin.user.pk}/", PERSON)
    technician.post("/people/new/", PERSON | {"new_password": build.PASSWORD})
    refused = admin.post(f"/procedures/{page.pk}/withdraw/", {"seen_live": 7, "reason": "Late"}, follow=True)
    assert [message.level_tag for message in refused.context["messages"]] == ["error"]
    assert logged() == []


def test_tokens_are_logged_for_every_role_and_never_shown(technician, admin):
    token = make_token(technician)
    for _ in range(2):
        admin.post(f"/account/tokens/{ApiToken.objects.get().pk}/revoke/")
    assert list(LogEntry.objects.values_list("who", "action", "details")) == [
        ("admin", "Revoked a token", "Name: Scanner"),
        ("technician", "Made a token", "Name: Scanner. Expires in 90 days"),
    ]
    assert token not in str(list(LogEntry.objects.values()))


def test_the_token_command_is_logged(technician, monkeypatch):
    monkeypatch.setattr(token_command.site, "opened", nullcontext)
    for revoke in (False, True, True):
        token_command.run(Namespace(username="Technician", revoke=revoke, days=None, no_expiry=False))
    assert list(LogEntry.objects.values_list("who", "action", "subject")) == [
        ("Command line", "Revoked a token", "Test technician (technician)"),
        ("Command line", "Made a token", "Test technician (technician)"),
    ]


def test_a_changed_shop_is_logged_with_both_values(admin, shop):
    form = admin.get(f"/shops/{shop.pk}/").context["form"]
    shown = {field.name: field.value() for field in form if field.value() is not None}
    for _ in ("a change", "the same again"):
        admin.post(f"/shops/{shop.pk}/", shown | {"name": "North"})
    assert logged() == [("Changed a shop", "North", "Shop's name: Test shop → North")]


def test_a_change_whose_entry_cannot_be_written_is_not_made(admin, monkeypatch):
    page = build.procedure()
    monkeypatch.setattr(LogEntry, "write", Mock(side_effect=DatabaseError))
    with pytest.raises(DatabaseError):
        withdraw(page, "Unsure", admin.user, seen_live=1)
    assert Procedure.objects.published().get() == page


@pytest.mark.parametrize("change", [lambda log: log.update(who="someone else"), lambda log: log.delete()])
def test_the_database_refuses_to_change_the_log(db, change):
    User.objects.create_superuser("ada", build.PASSWORD)
    with pytest.raises(DatabaseError), transaction.atomic():
        change(LogEntry.objects.all())
    assert LogEntry.objects.get().who == "Command line"


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ({}, ["<b>Cy</b>", "Bo (bo)"]),
        ({"who": "admin"}, ["Bo (bo)"]),
        ({"action": "Made a token"}, ["<b>Cy</b>"]),
        ({"words": "TECHNICIAN bo"}, ["Bo (bo)"]),
        ({"since": "2000-01-01", "until": "9999-12-31"}, ["<b>Cy</b>", "Bo (bo)"]),
        ({"until": "2000-01-01"}, []),
    ],
)
def test_the_page_and_its_export_are_filtered_alike(admin, query, found):
    admin.post("/people/new/", PERSON | {"new_password": build.PASSWORD})
    log_command("Made a token", "<b>Cy</b>")
    page = admin.get("/admin-log/", query)
    assert [entry.subject for entry in page.context["page"]] == found
    assert "<b>Cy" not in page.text
    exported = rows_of(admin.get("/admin-log/", query | {"csv": 1}))[1:]
    assert [row[4] for row in exported if row[3] != "Downloaded a file"] == found


def test_a_filter_that_cannot_be_read_says_so_and_exports_nothing(admin):
    reply = admin.get("/admin-log/", {"since": "soon", "csv": 1})
    assert (reply.status_code, "Enter a valid date" in reply.text) == (400, True)


def test_a_long_log_is_paged_at_the_cost_of_a_short_one(admin):
    counts = []
    for more in (1, 60):
        for number in range(more):
            log_command("Made a token", number)
        admin.get("/admin-log/")
        with CaptureQueriesContext(connection) as queries:
            page = admin.get("/admin-log/").context["page"]
        counts.append(len(queries))
    assert (len(page), page.has_next(), counts[0]) == (50, True, counts[1])


def test_people_are_exported_as_text_and_without_secrets(admin):
    User.objects.create_user("bo", build.PASSWORD, role="manager", name="=1+1")
    header, *rows = rows_of(admin.get("/people/?csv"))
    assert header == ["Name", "Username", "Role", "Can sign in", "Last signed in"]
    assert ["'=1+1", "bo", "manager", "yes", ""] in rows
    assert logged() == [("Downloaded a file", "people.csv", "From /people/")]
