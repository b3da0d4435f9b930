from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.forms import AuthenticationForm
from django.contrib.auth.views import LoginView
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.decorators import method_decorator
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from portal.accounts.access import site_admins_only
from portal.accounts.actions import save_user, unlock_user
from portal.accounts.forms import OwnPasswordForm, SignInForm, UserForm
from portal.accounts.guessing import with_locked_password
from portal.accounts.models import Role, User
from portal.accounts.pins import MOST_WRONG_PINS, unlock_pin
from procedures.refusals import Refused
from procedures.views.forms import form_page, posted
from procedures.views.spreadsheets import csv_response, wants_csv


@method_decorator(require_http_methods(["GET", "HEAD", "POST"]), "dispatch")
class SignIn(LoginView):
    template_name = "accounts/sign_in.html"
    authentication_form = SignInForm
    redirect_authenticated_user = True

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        chosen = request.POST.get("demo_user")
        if user := next((user for user in _demo_users() if user.username == chosen), None):
            unlock_pin(user)
            login(request, user)
            return redirect(self.get_success_url())
        return super().post(request, *args, **kwargs)

    def form_valid(self, form: AuthenticationForm) -> HttpResponse:
        unlock_pin(form.get_user())
        # Signing in is what makes sessions, so sweeping here keeps pace with no scheduled job.
        self.request.session.clear_expired()
        return super().form_valid(form)

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(**kwargs, demo_users=_demo_users(), is_new=not User.objects.exists())


def _demo_users() -> list[User]:
    users = User.objects.filter(username__in=Role.values, is_active=True).order_by("pk")
    return list(users) if settings.DEMO else []


@require_safe
@site_admins_only
def people(request: HttpRequest) -> HttpResponseBase:
    everyone = list(User.objects.order_by("-is_active", "name"))
    if wants_csv(request):
        rows = ((user.name, user.username, user.role, user.is_active, user.last_login) for user in everyone)
        return csv_response("people", ["Name", "Username", "Role", "Can sign in", "Last signed in"], rows)
    passwords = with_locked_password(everyone)
    locks = [(user, user in passwords, user.wrong_pins >= MOST_WRONG_PINS) for user in everyone if user.is_active]
    context = {"people": everyone, "locks": [(user, *locked) for user, *locked in locks if any(locked)]}
    return render(request, "accounts/people.html", context)


@require_POST
@site_admins_only
def unlock(request: HttpRequest, user_id: int) -> HttpResponse:
    user = get_object_or_404(User, pk=user_id)
    unlock_user(user)
    messages.success(request, f"{user} is unlocked.")
    return redirect("people")


@require_http_methods(["GET", "HEAD", "POST"])
@site_admins_only
def person(request: HttpRequest, user_id: int | None = None) -> HttpResponse:
    user = User() if user_id is None else get_object_or_404(User, pk=user_id)
    heading = user.name or "Add a person"
    form = UserForm(posted(request), instance=user)
    if form.is_valid():
        try:
            save_user(user, form.changed_columns)
        except Refused as refusal:
            form.add_error(None, str(refusal))
        else:
            if user.pk == request.user.pk:
                update_session_auth_hash(request, user)
            messages.success(request, f"{user} is saved.")
            return redirect("people" if user.pk != request.user.pk or user.role == Role.ADMIN else "home")
    return form_page(request, form, heading, back="people")


@require_http_methods(["GET", "HEAD", "POST"])
def password(request: HttpRequest) -> HttpResponse:
    form = OwnPasswordForm(request)
    if form.is_valid():
        user = form.save(commit=False)
        # The whole row would undo a deactivation or change of role made while the password was being hashed.
        user.save(update_fields=["password"])
        update_session_auth_hash(request, user)
        messages.success(request, "Your password is changed.")
        return redirect("home")
    return form_page(request, form, "Change your password", back="home")
