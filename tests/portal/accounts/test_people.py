from functools import partial

import pytest

from portal.accounts.models import User
from tests import build
from tests.racing import at_once

NEW = {"name": "Bo", "username": "bo", "new_password": build.PASSWORD, "role": "technician", "is_active": "on"}


def edit(client, person, **changes):
    fields = {"name": person.name, "username": person.username, "role": person.role, "is_active": "on"}
    return client.post(f"/people/{person.pk}/", fields | changes)


def test_a_person_whom_an_admin_adds_signs_in_with_their_username_in_any_case(admin, client):
    admin.post("/people/new/", NEW)
    assert client.post("/sign-in/", {"username": "Bo", "password": build.PASSWORD}).url == "/"


@pytest.mark.parametrize(
    "bad",
    [
        {"username": "ADMIN"},
        {"new_password": "short"},
        {"new_password": ""},
        {"username": "marguerite", "new_password": "marguerite"},
        {"role": "owner"},
    ],
)
def test_a_taken_name_or_weak_password_adds_nobody(admin, bad):
    assert admin.post("/people/new/", NEW | bad).status_code == 400
    assert User.objects.count() == 1


def test_an_edit_without_a_password_keeps_the_present_one(admin, technician):
    edit(admin, technician.user, role="manager")
    changed = User.objects.get(role="manager")
    assert changed.check_password(build.PASSWORD)


@pytest.mark.parametrize("change", [{"is_active": ""}, {"new_password": "quite another phrase"}])
def test_deactivating_someone_or_resetting_their_password_signs_them_out(admin, technician, change):
    edit(admin, technician.user, **change)
    assert technician.get("/").status_code == 302


@pytest.mark.parametrize("change", [{"role": "manager"}, {"is_active": ""}])
def test_the_last_admin_cannot_step_down(admin, change):
    assert b"Someone must stay an admin" in edit(admin, admin.user, **change).content
    assert admin.get("/people/").status_code == 200


def test_two_admins_who_step_down_at_once_leave_one(transactional_db):
    admins = [build.client_for(build.user("admin", name)) for name in ("ada", "ben")]
    at_once([partial(edit, admin, admin.user, role="manager") for admin in admins])
    assert User.objects.filter(role="admin").count() == 1


def test_a_double_tap_on_save_adds_one_person_without_a_fault(transactional_db):
    tablets = [build.client_for(build.user("admin")) for _ in range(4)]
    replies = at_once([partial(tablet.post, "/people/new/", NEW) for tablet in tablets])
    assert sorted(reply.status_code for reply in replies) == [302, 400, 400, 400]
    assert User.objects.filter(username="bo").count() == 1
