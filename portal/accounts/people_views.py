"""An admin's list of people: adding, changing and unlocking them."""

from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from portal.accounts.access import site_admins_only
from portal.accounts.actions import save_user, unlock_user
from portal.accounts.forms import UserForm
from portal.accounts.login_throttle import with_locked_password
from portal.accounts.models import Role, User
from portal.accounts.pins import MOST_WRONG_PINS
from procedures.access import signed_in
from procedures.views.downloads import logged_download
from procedures.views.forms import form_page, is_saved, posted
from procedures.views.spreadsheets import csv_response, wants_csv


@require_safe
@site_admins_only
def people(request: HttpRequest) -> HttpResponseBase:
    everyone = list(User.objects.order_by("-is_active", "name"))
    if wants_csv(request):
        rows = ((user.name, user.username, user.role, user.is_active, user.last_login) for user in everyone)
        return logged_download(
            request,
            "people.csv",
            csv_response("people", ["Name", "Username", "Role", "Can sign in", "Last signed in"], rows),
        )
    passwords = with_locked_password(everyone)
    locks = [(user, user in passwords, user.wrong_pins >= MOST_WRONG_PINS) for user in everyone if user.is_active]
    context = {"people": everyone, "locks": [(user, *locked) for user, *locked in locks if any(locked)]}
    return render(request, "accounts/people.html", context)


@require_POST
@site_admins_only
def unlock(request: HttpRequest, user_id: int) -> HttpResponse:
    user = get_object_or_404(User, pk=user_id)
    unlock_user(user, signed_in(request))
    messages.success(request, f"{user} is unlocked.")
    return redirect("people")


@require_http_methods(["GET", "HEAD", "POST"])
@site_admins_only
def person(request: HttpRequest, user_id: int | None = None) -> HttpResponse:
    user = User() if user_id is None else get_object_or_404(User, pk=user_id)
    heading = user.name or "Add a person"
    form = UserForm(posted(request), instance=user)

    def save() -> None:
        form.instance = save_user(user, form.edit(), signed_in(request))

    if is_saved(form, save):
        user = form.instance
        if user.pk == request.user.pk:
            update_session_auth_hash(request, user)
        messages.success(request, f"{user} is saved.")
        return redirect("people" if user.pk != request.user.pk or user.role == Role.ADMIN else "home")
    return form_page(request, form, heading, back="people")
